package bmc

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
)

// form is one way to put a request, of several that BMCs differ in.
type form struct {
	name string
	send func() error
}

// tryForms sends one form after another, while isWrongForm says that the BMC did not carry the last one out.
// The one that works goes first from then on. If none does, the error is that of the first.
func (c *Conn) tryForms(topic string, isWrongForm func(*Error) bool, forms ...form) error {
	if i := slices.IndexFunc(forms, func(f form) bool { return f.name == c.knownForms[topic] }); i > 0 {
		forms = slices.Concat(forms[i:i+1], forms[:i], forms[i+1:])
	}
	var first error
	for _, next := range forms {
		err := c.classify(next.send())
		if err == nil {
			c.knownForms[topic] = next.name
			return nil
		}
		if failure, ok := errors.AsType[*Error](err); !ok || failure.started || !isWrongForm(failure) {
			return err
		}
		first = cmp.Or(first, err)
	}
	return first
}

// isRejected is true of the answers which say that a request was not carried out because of its body or its URI.
func isRejected(failure *Error) bool {
	return HasStatus(failure, http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed,
		http.StatusUnprocessableEntity, http.StatusNotImplemented)
}
