package bmc

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/stmcginnis/gofish/schemas"
)

// ErrClosed means that the connection was released while it was in use.
var ErrClosed = errors.New("the connection to the BMC was closed")

// Error is a failure of a BMC, or of the way to it.
type Error struct {
	// Status is the HTTP status, or 0 if there was no usable answer. A 4xx which says that it will pass counts as 409.
	Status int
	// Message is the same each time the same thing goes wrong, so it can stand in a condition.
	Message string
	// Since is when a write that is repeated with a back-off first failed, and else zero.
	Since time.Time
	// Unsent means that the operation failed before any write could reach the BMC.
	Unsent bool

	// codes has the MessageIds of the answer.
	codes string
	// started means that the BMC had accepted the request, and may have carried out part of it.
	started bool
	// lasting means that there was no usable answer, and that another try would be slow or end the same way.
	lasting bool
	// timedOut means that a deadline passed.
	timedOut bool
}

func (e *Error) Error() string { return e.Message }

// Refused reports whether the BMC understood the request and would say no to it again.
func (e *Error) Refused() bool {
	passing := []int{
		http.StatusUnauthorized, http.StatusRequestTimeout, http.StatusConflict,
		http.StatusPreconditionFailed, http.StatusLocked, http.StatusTooManyRequests,
	}
	return e.Status >= 400 && e.Status < 500 && !slices.Contains(passing, e.Status) || e.Status == http.StatusNotImplemented
}

// IsUnsent reports whether an operation that ended with err has certainly changed nothing, and may be started again.
// An error that is not this package's is a guard's.
func IsUnsent(err error) bool {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Unsent && !failure.Refused()
	}
	return err != nil && !errors.Is(err, ErrClosed)
}

func isRefusal(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Refused()
}

// amend returns a changed copy of an *Error, and any other error as it is.
func amend(err error, change func(*Error)) error {
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	amended := *failure
	change(&amended)
	return &amended
}

// HasStatus reports whether err is an answer from a BMC with one of the statuses.
func HasStatus(err error, statuses ...int) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(statuses, failure.Status)
}

func isUnauthorized(err error) bool { return HasStatus(err, http.StatusUnauthorized) }

// classify turns what gofish returns into an *Error, [ErrClosed] or a [guardError]. It leaves those as they are.
func (c *Conn) classify(err error) error {
	if err == nil {
		return nil
	}
	if c.stopped.Err() != nil {
		return ErrClosed
	}
	if refusal, ok := errors.AsType[guardError](err); ok {
		return refusal
	}
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	if answer, ok := errors.AsType[*schemas.Error](err); ok && answer.HTTPReturnedStatusCode != 0 {
		return c.classifyAnswer(answer)
	}
	_, overLimit := errors.AsType[limitError](err)
	_, malformed := errors.AsType[*json.SyntaxError](err)
	timedOut := os.IsTimeout(err)
	// Both wrappers name things that differ between tries, such as the local port.
	if network, ok := errors.AsType[*net.OpError](err); ok {
		err = network.Err
	} else if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	// A reset may meet the dial, the write or the read, and each would make a new status.
	if errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE) {
		err = syscall.ECONNRESET
	}
	message := fmt.Sprintf("no usable answer from %s: %.300s", c.target, c.redact(err.Error()))
	return &Error{Message: message, lasting: overLimit || malformed || timedOut, timedOut: timedOut}
}

// unwrapGuardError is for the end of an operation. Until then, the wrapper tells a guard's error from the BMC's.
func unwrapGuardError(err error) error {
	if refusal, ok := errors.AsType[guardError](err); ok {
		return refusal.cause
	}
	return err
}

func (c *Conn) classifyAnswer(answer *schemas.Error) *Error {
	status, reason := answer.HTTPReturnedStatusCode, c.redact(explain(answer))
	failure := &Error{Status: status, Message: fmt.Sprintf("the BMC answered %d: %.300s", status, reason), codes: answer.Code}
	for _, info := range answer.ExtendedInfos {
		failure.codes += " " + info.MessageID
	}
	postponed := c.transport.usage.lastHeader.Get("Retry-After") != ""
	if status < http.StatusInternalServerError && failure.Refused() && (postponed || saysBusy.MatchString(failure.codes+" "+reason)) {
		failure.Status = http.StatusConflict
	}
	return failure
}

// explain adds each message's arguments where its text lacks them, since iLO often sends an id and arguments alone.
func explain(answer *schemas.Error) string {
	var texts []string
	for _, info := range answer.ExtendedInfos {
		text := cmp.Or(info.Message, info.MessageID)
		missing := slices.DeleteFunc(slices.Concat(info.MessageArgs, info.RelatedProperties), func(argument string) bool {
			return strings.Contains(text, strings.TrimLeft(argument, "#/"))
		})
		if len(missing) > 0 {
			text += " (" + strings.Join(missing, ", ") + ")"
		}
		if text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return cmp.Or(strings.Join(texts, "; "), answer.Message, http.StatusText(answer.HTTPReturnedStatusCode))
}

// redact guards against a BMC that echoes a password in its error.
func redact(password, text string) string {
	if password == "" {
		return text
	}
	return strings.ReplaceAll(text, password, "***")
}

// redact hides the connection's own password, and whatever else the running operation must not repeat.
func (c *Conn) redact(text string) string {
	if c.hide != nil {
		text = c.hide(text)
	}
	return redact(c.target.Password, text)
}

// redacted is [redact] for the error of a request that carried a password of its own.
func redacted(password string, err error) error {
	return amend(err, func(failure *Error) { failure.Message = redact(password, failure.Message) })
}

// refusalf is for a request that cannot be made, which counts as one that the BMC refused.
func refusalf(format string, args ...any) error {
	return &Error{Status: http.StatusBadRequest, Message: fmt.Sprintf(format, args...)}
}

// notKept is for a write that the BMC accepted, and that a read then does not show. It counts as a refusal.
func (r reply) notKept(what string) error {
	return &Error{
		Status: http.StatusBadRequest, started: r.status == http.StatusAccepted,
		Message: fmt.Sprintf("the BMC accepted %s, but did not keep it", what),
	}
}

// afterStart marks a failure that follows an accepted write, so that no other form of that write is sent.
func (c *Conn) afterStart(err error) error {
	return amend(c.classify(err), func(failure *Error) { failure.started = true })
}

// endsListing reports whether a failure is about the whole BMC, so that asking for more members would only cost time.
func (c *Conn) endsListing(err error) bool {
	err = c.classify(err)
	failure, ok := errors.AsType[*Error](err)
	return err != nil && (!ok || isUnauthorized(err) || failure.timedOut)
}
