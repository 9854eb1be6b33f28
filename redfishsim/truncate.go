package redfishsim

import (
	"errors"
	"net/http"
)

var errTruncated = errors.New("a fault cut the reply off")

// truncator sends the first half of a body. The server then closes the connection, as it does after any reply that falls short of its length.
type truncator struct{ http.ResponseWriter }

func (t truncator) Write(body []byte) (int, error) {
	written, err := t.ResponseWriter.Write(body[:len(body)/2])
	return written, errors.Join(err, errTruncated)
}

// Unwrap is for [http.ResponseController].
func (t truncator) Unwrap() http.ResponseWriter { return t.ResponseWriter }
