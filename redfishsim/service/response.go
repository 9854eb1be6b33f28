package service

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// Response is a reply that has not been sent yet.
type Response struct {
	Status int
	// Body may be shared, and must not be changed in place.
	Body []byte

	mediaType             string // JSON unless set
	charset               bool   // the client asked for it by name
	allow, etag, location string
	schema                string
	session               *machine.Session
	// update is the number of the update that the request began.
	update int
	// stream, unless nil, is sent in place of Body.
	stream *eventStream
	// headers replace those that the reply would have.
	headers map[string]string
}

// Accepted reports whether the status says that the request was carried out.
func (r *Response) Accepted() bool { return r.Status < http.StatusBadRequest }

// Update returns the number of the update that the request began, or 0.
func (r *Response) Update() int { return r.update }

// HasToken reports whether the reply opens a session.
func (r *Response) HasToken() bool { return r.session != nil }

// Token returns the token of the session that the reply opens, or nothing.
func (r *Response) Token() string {
	if r.session == nil {
		return ""
	}
	return r.session.Token
}

// Merge alters a JSON body with a merge patch, and leaves any other as it is.
func (r *Response) Merge(patch document.Object) {
	if body, err := document.Decode(r.Body); err == nil {
		r.Body = encode(document.Merge(body, patch))
	}
}

// SetHeaders adds headers to the reply, or replaces its own.
func (r *Response) SetHeaders(headers map[string]string) {
	if r.headers == nil {
		r.headers = maps.Clone(headers)
	} else {
		maps.Copy(r.headers, headers)
	}
}

// Send writes the response. For server-sent events, it returns when the stream has ended.
func (r *Response) Send(w http.ResponseWriter) error {
	header := w.Header()
	set := func(name, value string) {
		if value != "" {
			header[name] = []string{value} // Set would spell OData and ETag its own way.
		}
	}
	set("OData-Version", "4.0")
	set("Cache-Control", "no-store")
	set("Allow", r.allow)
	set("ETag", r.etag)
	set("Location", r.location)
	set("Link", r.schema)
	if r.session != nil {
		set("X-Auth-Token", r.session.Token)
	}
	if r.Status == http.StatusUnauthorized {
		set("WWW-Authenticate", `Basic realm="Redfish"`)
	}
	if r.Status == http.StatusNoContent || r.Status == http.StatusNotModified {
		r.writeHeader(w)
		return nil
	}
	if mediaType := cmp.Or(r.mediaType, "application/json"); r.charset {
		set("Content-Type", mediaType+";charset=utf-8")
	} else {
		set("Content-Type", mediaType)
	}
	if r.stream != nil {
		return r.stream.send(w, func() { r.writeHeader(w) })
	}
	set("Content-Length", strconv.Itoa(len(r.Body)))
	r.writeHeader(w)
	_, err := w.Write(r.Body)
	return err
}

func (r *Response) writeHeader(w http.ResponseWriter) {
	for name, value := range r.headers {
		maps.DeleteFunc(w.Header(), func(own string, _ []string) bool { return strings.EqualFold(own, name) })
		w.Header().Set(name, value)
	}
	w.WriteHeader(r.Status)
}

// Substitute returns a reply that a fault gives in the BMC's place. Without a
// body, a failure gets a Redfish error.
func (s *Service) Substitute(status int, body string) *Response {
	reply := &Response{Status: status, Body: []byte(body)}
	switch {
	case body == "" && status >= http.StatusBadRequest:
		return s.model.refusal(standardFailure(status))
	case strings.HasPrefix(strings.TrimSpace(body), "<"):
		reply.mediaType = "text/html"
	case body != "" && !json.Valid(reply.Body):
		reply.mediaType = "text/plain"
	}
	return reply
}

// TooManyConnections returns the reply on a connection that the BMC has no room for.
func (s *Service) TooManyConnections() *Response {
	limit := strconv.Itoa(s.model.profile.Protocol.MaxConnections)
	return s.model.refusal(standardFailure(http.StatusServiceUnavailable).because("the limit is " + limit + " connections"))
}

func noContent() *Response { return &Response{Status: http.StatusNoContent} }

// encode returns value as JSON, with URIs and text left as they are.
func encode(value any) []byte {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // Every value was either decoded from JSON or YAML, or built here.
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}
