package bmc

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/stmcginnis/gofish/schemas"
	"golang.org/x/time/rate"
)

// transport is the one way out to a BMC.
type transport struct {
	*http.Transport
	target  Target
	limiter *rate.Limiter
	observe func(address, method string, status int, took time.Duration)
}

// newTransport uses no proxy: credentials go to the BMC's own address only.
func newTransport(target Target, options Options) transport {
	limit := rate.Inf
	if options.Rate > 0 {
		limit = rate.Limit(options.Rate)
	}
	return transport{
		target: target, limiter: rate.NewLimiter(limit, 2*options.Rate), observe: options.Observe,
		Transport: &http.Transport{TLSClientConfig: options.TLS.Clone(), MaxConnsPerHost: 1},
	}
}

func (t transport) send(request *http.Request) (*http.Response, error) {
	sent := time.Now()
	response, err := t.Transport.RoundTrip(request)
	if t.observe != nil {
		t.observe(t.target.Host, request.Method, cmp.Or(response, &http.Response{}).StatusCode, time.Since(sent))
	}
	return response, err
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := t.admit(request); err != nil {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, err
	}
	response, err := t.send(request)
	tag := request.Header.Get("If-Match")
	if err != nil || response.StatusCode != http.StatusPreconditionFailed || !strings.HasSuffix(tag, `"`) || request.GetBody == nil {
		return response, err
	}
	// Some BMCs refuse their own tag unless its quotes are removed. A stale tag is refused again.
	_ = schemas.CleanupHTTPResponse(response) // at worst, the connection is not reused
	again := request.Clone(request.Context())
	again.Header.Set("If-Match", strings.Trim(strings.TrimPrefix(tag, "W/"), `"`))
	if again.Body, err = request.GetBody(); err != nil {
		return nil, err
	}
	return t.RoundTrip(again)
}

func (t transport) admit(request *http.Request) error {
	if request.URL.Scheme != t.target.Scheme || request.URL.Host != t.target.Host {
		return fmt.Errorf("a link or redirect leads away from the BMC, to %s://%s", request.URL.Scheme, request.URL.Host)
	}
	// The guard comes after the wait, so that its answer is fresh.
	if err := t.limiter.Wait(request.Context()); err != nil {
		return err
	}
	return checkGuard(request)
}
