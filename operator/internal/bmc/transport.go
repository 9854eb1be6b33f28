package bmc

import (
	"fmt"
	"net/http"
	"net/http/httptrace"
	"time"

	"golang.org/x/time/rate"
)

// transport is the one way out to a BMC. Only the operation that has the connection's turn uses it.
type transport struct {
	*http.Transport
	target  Target
	limiter *rate.Limiter
	observe func(address, method string, status int, took time.Duration)

	usage      usage
	retryAfter retryAfter
	latencies  latencies
}

// usage is what the running operation has sent and received.
type usage struct {
	requests, bytes, values int
	// wrote means that a request other than a GET may have reached the BMC, or has got the BMC's earlier answer.
	wrote bool
	// readsRegistry raises the limits of a reply.
	readsRegistry bool
	// firstBody is that of the first successful reply, and lastHeader that of the latest reply. gofish keeps neither.
	firstBody  []byte
	lastHeader http.Header
}

// newTransport uses no proxy: credentials go to the BMC's own address only.
func newTransport(target Target, options Options) *transport {
	limit := rate.Inf
	if options.Rate > 0 {
		limit = rate.Limit(options.Rate)
	}
	return &transport{
		target: target, limiter: rate.NewLimiter(limit, 2*options.Rate), observe: options.Observe,
		retryAfter: retryAfter{},
		Transport: &http.Transport{
			TLSClientConfig: options.TLS.Clone(), MaxConnsPerHost: 1,
			DisableCompression: true, MaxResponseHeaderBytes: maxHeaderBytes,
		},
	}
}

// RoundTrip returns a reply that is read to its end, so the one connection is always free for the next request.
func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body != nil {
		defer request.Body.Close() // gofish's bodies are in memory, so a second Close does no harm
	}
	if earlier, waiting := t.retryAfter.find(request); waiting {
		t.usage.lastHeader, t.usage.wrote = earlier.header, t.usage.wrote || request.Method != http.MethodGet
		return earlier.response(request), nil
	}
	// Offering gzip makes some web servers weaken or alter their entity tags, but iLO has registries only as gzip.
	encoding := "identity"
	if t.usage.readsRegistry {
		encoding = "gzip"
	}
	answer, err := t.send(request, encoding)
	if err == nil && answer.status == http.StatusNotAcceptable && request.Method == http.MethodGet {
		answer, err = t.send(request, "gzip, identity")
	}
	if err != nil {
		return nil, err
	}
	t.retryAfter.note(request, answer)
	return answer.response(request), nil
}

func (t *transport) send(request *http.Request, encoding string) (reply, error) {
	if err := t.admit(request); err != nil {
		return reply{}, err
	}
	request = request.Clone(httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { t.usage.wrote = t.usage.wrote || request.Method != http.MethodGet },
	}))
	request.Header.Set("Accept-Encoding", encoding)
	sent := time.Now()
	response, err := t.Transport.RoundTrip(request)
	var status int
	if err == nil {
		defer response.Body.Close()
		status = response.StatusCode
	}
	if t.observe != nil {
		t.observe(t.target.Host, request.Method, status, time.Since(sent))
	}
	if err != nil {
		return reply{}, err
	}
	defer func() { t.latencies.add(time.Since(sent)) }() // the body counts too
	return t.usage.receive(response)
}

func (t *transport) admit(request *http.Request) error {
	if !t.target.serves(request.URL) {
		return fmt.Errorf("a link or redirect leads away from the BMC, to %s://%s", request.URL.Scheme, request.URL.Host)
	}
	if err := t.usage.countRequest(); err != nil {
		return err
	}
	// The guard comes after the wait, so that its answer is fresh.
	if err := t.limiter.Wait(request.Context()); err != nil {
		return err
	}
	return checkGuard(request)
}
