package apiproxy

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
)

// Serve passes what a listener receives on to an API server, until the result is closed.
// It speaks TLS, since a client sends no credentials without it, and has no timeouts, since watches last.
func Serve(listener net.Listener, config *tls.Config, apiServer *url.URL, transport http.RoundTripper) io.Closer {
	// Calls that are cut off are the point, and are in the record.
	quiet := log.New(io.Discard, "", 0)
	server := &http.Server{TLSConfig: config, ErrorLog: quiet, Handler: &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(apiServer) },
		Transport: transport, FlushInterval: -1, ErrorLog: quiet,
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}}
	go func() { _ = server.ServeTLS(listener, "", "") }() // it ends when it is closed
	return server
}
