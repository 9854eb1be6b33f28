package bmc

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
)

// Guard is asked just before each write, and stops it by returning an error.
type Guard func(context.Context) error

type guardKey struct{}

// guardError carries a guard's refusal through net/http and gofish.
type guardError struct{ cause error }

func (e guardError) Error() string { return e.cause.Error() }

func withGuard(ctx context.Context, guard Guard) context.Context {
	return context.WithValue(ctx, guardKey{}, guard)
}

// transport is the one way out to a BMC.
type transport struct {
	*http.Transport
	target Target
}

// newTransport uses no proxy: credentials go to the BMC's own address only.
func newTransport(target Target, tlsConfig *tls.Config) transport {
	return transport{target: target, Transport: &http.Transport{TLSClientConfig: tlsConfig.Clone(), MaxConnsPerHost: 1}}
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := t.admit(request); err != nil {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, err
	}
	return t.Transport.RoundTrip(request)
}

func (t transport) admit(request *http.Request) error {
	if request.URL.Scheme != t.target.Scheme || request.URL.Host != t.target.Host {
		return fmt.Errorf("a link or redirect leads away from the BMC, to %s://%s", request.URL.Scheme, request.URL.Host)
	}
	guard, guarded := request.Context().Value(guardKey{}).(Guard)
	if !guarded || request.Method == http.MethodGet {
		return nil
	}
	if err := guard(request.Context()); err != nil {
		return guardError{err}
	}
	return nil
}
