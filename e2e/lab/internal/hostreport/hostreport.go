// Package hostreport sends what a simulated host reports to a registry.
package hostreport

import (
	"bytes"
	"context"
	"net/http"
)

// Send posts JSON to exactly that URL: it takes no proxy and follows no redirect.
func Send(ctx context.Context, url string, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}
