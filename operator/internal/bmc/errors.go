package bmc

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/stmcginnis/gofish/schemas"
)

// ErrClosed means that the connection was released while it was in use.
var ErrClosed = errors.New("the connection to the BMC was closed")

// Error is a failure of a BMC, or of the way to it.
type Error struct {
	// Status is the HTTP status, or 0 if there was no usable answer.
	Status int
	// Message is the same each time the same thing goes wrong, so it can stand in a condition.
	Message string
}

func (e *Error) Error() string { return e.Message }

// Refused reports whether the BMC understood the request and would say no to it again.
func (e *Error) Refused() bool {
	passing := []int{
		http.StatusUnauthorized, http.StatusRequestTimeout, http.StatusConflict,
		http.StatusPreconditionFailed, http.StatusLocked, http.StatusTooManyRequests,
	}
	return e.Status >= 400 && e.Status < 500 && !slices.Contains(passing, e.Status)
}

// HasStatus reports whether err is an answer from a BMC with one of the statuses.
func HasStatus(err error, statuses ...int) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(statuses, failure.Status)
}

func isUnauthorized(err error) bool { return HasStatus(err, http.StatusUnauthorized) }

func refusesSessions(err error) bool {
	return HasStatus(err, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound,
		http.StatusMethodNotAllowed, http.StatusNotImplemented, http.StatusServiceUnavailable)
}

// classify turns what gofish returns into an *Error, [ErrClosed] or a guard's own error.
func (c *Conn) classify(err error) error {
	if err == nil {
		return nil
	}
	if c.stopped.Err() != nil {
		return ErrClosed
	}
	if collection, ok := errors.AsType[*schemas.CollectionError](err); ok && !collection.Empty() {
		return c.classify(collection.Failures[slices.Min(slices.Collect(maps.Keys(collection.Failures)))])
	}
	if refusal, ok := errors.AsType[guardError](err); ok {
		return refusal.cause
	}
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	if answer, ok := errors.AsType[*schemas.Error](err); ok && answer.HTTPReturnedStatusCode != 0 {
		status := answer.HTTPReturnedStatusCode
		return &Error{Status: status, Message: fmt.Sprintf("the BMC answered %d: %.300s", status, redact(c.target.Password, explain(answer)))}
	}
	// Both wrappers name things that differ between tries, such as the local port.
	if network, ok := errors.AsType[*net.OpError](err); ok {
		err = network.Err
	} else if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	return &Error{Message: fmt.Sprintf("no usable answer from %s: %.300s", c.target, redact(c.target.Password, err.Error()))}
}

func explain(answer *schemas.Error) string {
	for _, info := range answer.ExtendedInfos {
		if text := cmp.Or(info.Message, info.MessageID); text != "" {
			return text
		}
	}
	return cmp.Or(answer.Message, http.StatusText(answer.HTTPReturnedStatusCode))
}

// redact guards against a BMC that echoes a password in its error.
func redact(password, text string) string {
	if password == "" {
		return text
	}
	return strings.ReplaceAll(text, password, "***")
}

// redacted is [redact] for the error of a request that carried a password of its own.
func redacted(password string, err error) error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return &Error{Status: failure.Status, Message: redact(password, failure.Message)}
	}
	return err
}

// refusalf is for a request that cannot be made, which counts as one that the BMC refused.
func refusalf(format string, args ...any) error {
	return &Error{Status: http.StatusBadRequest, Message: fmt.Sprintf(format, args...)}
}
