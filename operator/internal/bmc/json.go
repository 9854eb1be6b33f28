package bmc

import (
	"encoding/json"
	"io"
	"net/http"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

func getJSON(client *gofish.APIClient, uri string, into any) (etag string, err error) {
	response, err := client.Get(uri) //nolint:bodyclose // gofish's helper closes it
	if err != nil {
		return "", err
	}
	defer schemas.DeferredCleanupHTTPResponse(response)
	decoder := json.NewDecoder(response.Body)
	decoder.UseNumber()
	return response.Header.Get("ETag"), decoder.Decode(into)
}

// patchJSON sends the resource's current tag along, which some BMCs demand.
func patchJSON(client *gofish.APIClient, uri string, body any) (reply []byte, err error) {
	etag, err := getJSON(client, uri, &struct{}{})
	if err != nil {
		return nil, err
	}
	headers := map[string]string{}
	if etag != "" {
		headers["If-Match"] = etag
	}
	return replyOf(client.PatchWithHeaders(uri, body, headers)) //nolint:bodyclose // replyOf closes it
}

func replyOf(response *http.Response, err error) ([]byte, error) {
	const longest = 1 << 16
	if err != nil {
		return nil, err
	}
	defer schemas.DeferredCleanupHTTPResponse(response)
	return io.ReadAll(io.LimitReader(response.Body, longest))
}
