package bmc

import (
	"maps"
	"net/http"
	"time"

	"github.com/stmcginnis/gofish/schemas"
)

const (
	maxRetryAfter        = 10 * time.Minute
	maxRetryAfterEntries = 32
	everyRequest         = "*"
)

// retryAfter has the errors that came with a Retry-After, by method and path. Until then, the same request
// gets the same reply without being sent. Only a 429 stops other requests too: a busy drive says nothing of the host.
type retryAfter map[string]postponement

type postponement struct {
	reply
	until time.Time
}

func requestLine(request *http.Request) string { return request.Method + " " + request.URL.Path }

func (r retryAfter) find(request *http.Request) (reply, bool) {
	maps.DeleteFunc(r, func(_ string, entry postponement) bool { return time.Now().After(entry.until) })
	entry, found := r[everyRequest]
	if !found {
		entry, found = r[requestLine(request)]
	}
	return entry.reply, found
}

func (r retryAfter) note(request *http.Request, answer reply) {
	until, err := schemas.ParseRetryAfter(answer.header.Get("Retry-After"))
	failed := answer.status >= http.StatusBadRequest && answer.status != http.StatusUnauthorized
	if err != nil || !failed || len(r) >= maxRetryAfterEntries {
		return
	}
	key := requestLine(request)
	if answer.status == http.StatusTooManyRequests {
		key = everyRequest
	}
	r[key] = postponement{answer, time.Now().Add(min(time.Until(until), maxRetryAfter))}
}
