package bmc

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"maps"
	"time"
)

// schedule is a wait that doubles with each failure.
type schedule struct{ first, longest time.Duration }

var (
	afterRefusal = schedule{2 * time.Second, 15 * time.Minute}
	afterFailure = schedule{time.Second, time.Minute}
	// afterWrongPassword is for the test login of an account, since a few quick failures lock it.
	afterWrongPassword = schedule{time.Minute, 15 * time.Minute}
)

func (s schedule) wait(failures int) time.Duration {
	return min(s.first<<min(failures-1, 16), s.longest)
}

type revisionKey struct{}

// WithRevision names the version of the object that the context's writes are for.
// A write that failed is sent again at once for another revision, since someone has edited the object.
func WithRevision(ctx context.Context, revision string) context.Context {
	return context.WithValue(ctx, revisionKey{}, revision)
}

// requestID stands for a request and the revision that it is for. It is a digest, since a request may hold a password.
type requestID [sha256.Size]byte

func idOf(ctx context.Context, request ...any) requestID {
	text, _ := json.Marshal(append(request, ctx.Value(revisionKey{}))) // the request is itself JSON
	return sha256.Sum256(text)
}

// streak is the failures of one request in a row.
type streak struct {
	failures     int
	since, until time.Time
	last         Error
}

// backoff has the requests to one BMC that failed when they were last sent.
type backoff map[requestID]streak

// waiting returns the last failure of a request that is not due yet.
func (b backoff) waiting(id requestID) (*Error, bool) {
	entry := b[id]
	return &entry.last, time.Now().Before(entry.until)
}

func (b backoff) fail(id requestID, failure Error, pace schedule) *Error {
	now := time.Now()
	maps.DeleteFunc(b, func(_ requestID, old streak) bool { return now.Sub(old.until) > time.Hour })
	entry := b[id]
	if entry.failures++; entry.failures == 1 {
		entry.since = now
	}
	failure.Since = entry.since
	entry.last, entry.until = failure, now.Add(pace.wait(entry.failures))
	b[id] = entry
	return &failure
}

// withBackoff sends a write, unless the same one failed a short while ago. Then it returns that failure again.
func (c *Conn) withBackoff(id requestID, write func() error) error {
	if last, waiting := c.backoff.waiting(id); waiting {
		return last
	}
	err := c.classify(write())
	failure, failed := errors.AsType[*Error](err)
	switch {
	case err == nil:
		delete(c.backoff, id)
	case !failed || isUnauthorized(err) || !c.transport.usage.wrote:
	case failure.Refused():
		return c.backoff.fail(id, *failure, afterRefusal)
	default:
		return c.backoff.fail(id, *failure, afterFailure)
	}
	return err
}

// withBackoffWhileBusy is [Conn.withBackoff] for settings. They count refusals themselves, and send again only within
// their retry policy or when someone asks.
func (c *Conn) withBackoffWhileBusy(id requestID, write func() error) error {
	err := c.withBackoff(id, write)
	if isRefusal(err) {
		delete(c.backoff, id)
	}
	return err
}

// isWorthWaitingFor reports whether the failure of an optional read is to fail its operation, which the caller
// then repeats. That is so for a failure that may pass: twice in a row, and for as long as patience lasts.
// After that the operation does without.
func (c *Conn) isWorthWaitingFor(id requestID, failure *Error, patience time.Duration) bool {
	const tries = 3
	since := c.backoff.fail(id, *failure, afterRefusal).Since
	return !failure.Refused() && !failure.lasting && (c.backoff[id].failures < tries || time.Since(since) < patience)
}

func hasStreak(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && !failure.Since.IsZero()
}
