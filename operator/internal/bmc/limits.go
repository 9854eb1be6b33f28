package bmc

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// What a BMC may send. docs/hardware.md lists these.
const (
	maxHeaderBytes = 64 << 10
	maxRedirects   = 5
	maxPages       = 100
	maxMembers     = 1000
	// maxText is the length of a name, a model and the like in a status.
	maxText = 256
	// maxTaskWait is how long a write waits for its task.
	maxTaskWait = 10 * time.Second

	// An operation is one call of this package, such as reading an inventory.
	maxOperationRequests = 2000
	maxOperationBytes    = 16 << 20
	maxOperationValues   = 500_000
	maxOperationTime     = 5 * time.Minute
)

// bodyLimit bounds a body after decompression. It bounds the JSON values too, since each takes far more memory than text.
type bodyLimit struct{ bytes, values int }

var (
	resourceLimit = bodyLimit{bytes: 1 << 20, values: 50_000}
	registryLimit = bodyLimit{bytes: 12 << 20, values: 400_000}
	errorLimit    = bodyLimit{bytes: 64 << 10, values: 5_000}
)

// limitError is a reply, or a run of them, beyond a limit.
type limitError string

func (e limitError) Error() string { return string(e) }

func limitErrorf(format string, args ...any) error { return limitError(fmt.Sprintf(format, args...)) }

// reply is an answer that has been read to its end.
type reply struct {
	status int
	header http.Header
	body   []byte
}

func (r reply) response(request *http.Request) *http.Response {
	return &http.Response{
		StatusCode: r.status, Header: r.header, Request: request,
		Body: io.NopCloser(bytes.NewReader(r.body)), ContentLength: int64(len(r.body)),
	}
}

func (u *usage) countRequest() error {
	if u.requests++; u.requests > maxOperationRequests || u.bytes > maxOperationBytes || u.values > maxOperationValues {
		return limitErrorf("one operation needs more than %d requests, %d MiB or %d values",
			maxOperationRequests, maxOperationBytes>>20, maxOperationValues)
	}
	return nil
}

// receive fails only for a successful GET. Any other status says what happened, even if its body is cut off or endless.
func (u *usage) receive(response *http.Response) (reply, error) {
	succeeded := response.StatusCode < http.StatusMultipleChoices
	limit := resourceLimit
	if !succeeded {
		limit = errorLimit
	} else if u.readsRegistry {
		limit = registryLimit
	}
	body, err := limit.read(response)
	if err != nil && succeeded && response.Request.Method == http.MethodGet {
		u.bytes += limit.bytes
		return reply{}, err
	}
	u.bytes, u.values = u.bytes+len(body), u.values+countValues(body)
	u.lastHeader = response.Header
	if succeeded && u.firstBody == nil {
		u.firstBody = body
	}
	return reply{response.StatusCode, response.Header, body}, nil
}

// read collects small pieces and joins them last, so a body that is too large is never copied.
func (l bodyLimit) read(response *http.Response) (body []byte, err error) {
	const pieceSize = 64 << 10
	// The outer limit ends a gzip stream that never yields a byte.
	var source io.Reader = http.MaxBytesReader(nil, response.Body, int64(l.bytes+pieceSize))
	if strings.EqualFold(response.Header.Get("Content-Encoding"), "gzip") {
		if source, err = gzip.NewReader(source); err != nil {
			return nil, err
		}
	}
	var pieces [][]byte
	var size, values int
	for {
		// Only the first piece may be small, so the others get their room at once.
		buffer := bytes.NewBuffer(make([]byte, 0, min(size, pieceSize)+bytes.MinRead))
		_, err := buffer.ReadFrom(io.LimitReader(source, pieceSize))
		piece := buffer.Bytes()
		pieces, size = append(pieces, piece), size+len(piece)
		values += countValues(piece)
		switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
		case size > l.bytes || tooLarge:
			return nil, limitErrorf("the reply is larger than %d MiB", l.bytes>>20)
		case values > l.values:
			return nil, limitErrorf("the reply has more than %d values", l.values)
		case err != nil:
			return nil, err
		case len(piece) < pieceSize:
			return bytes.Join(pieces, nil), nil
		}
	}
}

// countValues is at least the number of JSON values in a text, and needs no parser.
func countValues(text []byte) int {
	return bytes.Count(text, []byte(",")) + bytes.Count(text, []byte("{")) + bytes.Count(text, []byte("["))
}

// clip shortens a text from a BMC, which could otherwise make an object too large to store.
func clip[Text ~string](text Text) string { return fmt.Sprintf("%.*s", maxText, string(text)) }
