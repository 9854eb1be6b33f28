// Package scrape fetches a replica's metrics, and serves them on to the user of a lab.
package scrape

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"time"
)

const (
	// patience ends the wait for a replica that is paused.
	patience = 30 * time.Second
	maxBytes = 64 << 20
)

// Fetch gets /metrics from exactly that address, over plain HTTP: it takes no proxy and follows no redirect.
func Fetch(ctx context.Context, address netip.AddrPort) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address.String()+"/metrics", nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", request.URL, response.Status)
	}
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, maxBytes))
}

// Handler serves /metrics with what fetch returns. If that fails it answers 502, so a scraper sees the replica as down.
func Handler(sender string, fetch func(context.Context) ([]byte, error)) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		text, err := fetch(r.Context())
		if err != nil {
			http.Error(w, fmt.Sprintf("no metrics from %s: %s", sender, err), http.StatusBadGateway)
			return
		}
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		_, _ = w.Write(text) // only the scraper can have gone
	})
	return mux
}
