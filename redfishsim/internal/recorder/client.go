package recorder

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
)

const (
	// maxReplyBytes bounds one reply, once unzipped.
	maxReplyBytes = 64 << 20
	maxRedirects  = 5
	// maxRetryAfter is the longest wait that a busy BMC is granted, once for each URI.
	maxRetryAfter = 30 * time.Second
)

// unusableError is a reply that arrived, but cannot be kept.
type unusableError struct{ error }

func unusable(format string, args ...any) error { return unusableError{fmt.Errorf(format, args...)} }

// client sends GETs to one origin.
type client struct {
	origin    *url.URL
	options   Options
	transport *http.Transport
	limiter   *rate.Limiter
}

func newClient(options Options) (*client, error) {
	address := options.URL
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	// The messages leave the address out, since a password may be in it.
	origin, err := url.Parse(address)
	switch {
	case strings.Contains(address, "@"):
		return nil, errors.New("the URL must not hold a user name or password")
	case err != nil || origin.Hostname() == "" || origin.Scheme != "https" && origin.Scheme != "http":
		return nil, errors.New("the URL must be like https://192.0.2.7 or https://bmc.example:8443")
	case !slices.Contains([]string{"", "/redfish", document.Root}, document.Key(origin.Path)) || origin.RawQuery != "":
		return nil, errors.New("the URL must have no path but /redfish/v1: a capture begins at the service root")
	}
	return &client{
		origin: &url.URL{Scheme: origin.Scheme, Host: origin.Host}, options: options,
		// A bare transport uses no proxy, keeps no cookies and follows no redirect.
		transport: &http.Transport{TLSClientConfig: options.TLS, MaxResponseHeaderBytes: 64 << 10},
		limiter:   rate.NewLimiter(rate.Limit(options.Rate), 1),
	}, nil
}

func (c *client) close() { c.transport.CloseIdleConnections() }

// isOwn reports whether u is on the BMC, with or without the default port.
func (c *client) isOwn(u *url.URL) bool {
	address := func(u *url.URL) string {
		port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
		return u.Scheme + "://" + net.JoinHostPort(strings.ToLower(u.Hostname()), port)
	}
	return address(u) == address(c.origin)
}

// get reads a path, through the redirects that stay on the BMC.
func (c *client) get(ctx context.Context, uri string) (*reply, error) {
	at, err := url.Parse(c.origin.String() + uri)
	if err != nil {
		return nil, unusable("it is not a URI")
	}
	waited := false
	for range maxRedirects + 1 {
		got, header, err := c.send(ctx, at)
		if err != nil {
			return nil, err
		}
		got.uri = uri
		seconds, badWait := strconv.ParseUint(header.Get("Retry-After"), 10, 16)
		wait := time.Duration(seconds) * time.Second
		busy := got.status == http.StatusTooManyRequests || got.status == http.StatusServiceUnavailable
		switch {
		case got.status >= 300 && got.status < 400:
			if at, err = at.Parse(header.Get("Location")); err != nil || !c.isOwn(at) {
				return nil, unusable("it redirects to another address")
			}
		case busy && !waited && badWait == nil && wait <= maxRetryAfter:
			waited = true
			select {
			case <-time.After(wait):
			case <-ctx.Done():
			}
		default:
			return got, got.classify()
		}
	}
	return nil, unusable("it redirects more than %d times", maxRedirects)
}

func (c *client) send(ctx context.Context, u *url.URL) (*reply, http.Header, error) {
	if err := c.limiter.Wait(ctx); err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	// Whatever u says, the request is addressed to the origin.
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.origin.String()+u.RequestURI(), nil)
	if err != nil {
		return nil, nil, unusable("it is not a URI")
	}
	request.SetBasicAuth(c.options.Username, c.options.Password)
	request.Header.Set("Accept", "application/json, */*;q=0.5")
	request.Header.Set("User-Agent", "redfishsim-capture")
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, nil, c.explain(err)
	}
	defer response.Body.Close()
	got := &reply{status: response.StatusCode}
	got.mediaType, _, _ = mime.ParseMediaType(response.Header.Get("Content-Type"))
	if got.mediaType == "text/event-stream" {
		return nil, nil, unusable("it is a stream of events")
	}
	got.body, err = readBounded(response.Body)
	return got, response.Header, c.explain(err)
}

// explain words a timeout, and keeps out the password, which a malformed reply may quote.
func (c *client) explain(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("there was no whole reply within %s", c.options.Timeout)
	}
	if err != nil && strings.Contains(err.Error(), "malformed") {
		return errors.New("the reply is not HTTP")
	}
	return err
}

func readBounded(body io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(body, maxReplyBytes+1))
	if len(data) > maxReplyBytes {
		return nil, unusable("the reply is over the limit of %d MiB", maxReplyBytes>>20)
	}
	return data, err
}

// classify brings a body into a form in which secrets can be found.
func (r *reply) classify() error {
	// iLO zips its registries, and does not always say so.
	if zipped, err := gzip.NewReader(bytes.NewReader(r.body)); err == nil {
		if r.body, err = readBounded(zipped); err != nil {
			return unusableError{err}
		}
	}
	if r.status < http.StatusBadRequest {
		r.status = http.StatusOK // A task monitor's 202 is a passing state.
	}
	if compact, err := capture.Compact(r.body); err == nil {
		r.body, r.isJSON = compact, true
	} else if bytes.IndexByte(r.body, 0) >= 0 || !utf8.Valid(r.body) && !strings.HasPrefix(r.mediaType, "text/") {
		if r.body = nil; r.status == http.StatusOK {
			return unusable("the reply is binary, so it cannot be searched for secrets")
		}
	}
	return nil
}
