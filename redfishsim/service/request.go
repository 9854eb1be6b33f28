package service

import (
	"context"
	"crypto/x509"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// Limits on a request. Past them it gets a Redfish error.
const (
	MaxBodyBytes = 1 << 20
	MaxBodyDepth = 32
	MaxURILength = 2048
)

// Request is an HTTP request that has been read and classified, but not yet
// authenticated or carried out.
type Request struct {
	Method, Path string
	Header       http.Header
	// Body is nil unless the request is a write with a JSON object in it.
	Body   document.Object
	Sender string
	Op     journal.Op
	// System is the index of the system that it concerns, or -1.
	System int
	// Certificate is the one that the BMC showed to the client. The caller of Read sets it, unless there is none.
	Certificate *x509.Certificate
	// Unexpanded, which the caller of Read may set, selects the resources that $expand leaves as links.
	Unexpanded func(path string) bool

	// ctx is that of the HTTP request, and peer its remote address.
	ctx      context.Context
	peer     string
	query    string
	resource *resource
	id       string
	bodySize int
	// upload is nil unless the body is a form with firmware.
	upload *upload
	// unreadable is why the request cannot be carried out, whoever sent it.
	unreadable *message

	account *machine.Account
}

// Read takes in a request, body and all, and changes nothing.
func (s *Service) Read(r *http.Request, sender string) *Request {
	request := &Request{
		Method: r.Method, Path: r.URL.Path, Header: r.Header, Sender: sender, System: -1,
		ctx: r.Context(), peer: r.RemoteAddr, query: r.URL.RawQuery,
	}
	request.Path = request.Path[:min(len(request.Path), MaxURILength)]
	if request.resource, request.id = s.model.route(r.Method, request.Path); request.resource != nil {
		request.System = request.resource.system
	}
	s.model.routeCapturedPage(request)
	switch boundary := s.model.uploadBoundary(request); {
	case len(r.URL.Path)+len(r.URL.RawQuery) > MaxURILength:
		request.unreadable = uriTooLong()
	case request.isRead():
	case boundary != "":
		request.unreadable = request.readUpload(r.Body, boundary)
	default:
		request.unreadable = request.readBody(r.Body)
	}
	request.Op = request.classify()
	return request
}

func (r *Request) isRead() bool {
	return r.Method == http.MethodGet || r.Method == http.MethodHead || r.Method == http.MethodOptions
}

func (r *Request) readBody(body io.Reader) *message {
	data, err := io.ReadAll(io.LimitReader(body, MaxBodyBytes+1))
	r.bodySize = len(data)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return bodyTimedOut()
	case err != nil:
		return malformedJSON("it ends early")
	case len(data) > MaxBodyBytes:
		return payloadTooLarge(MaxBodyBytes)
	case len(data) == 0:
		return nil
	}
	object, err := document.Decode(data)
	if err != nil {
		// The decoder's own words could quote part of a password.
		return malformedJSON("it is not one JSON object")
	}
	if depth(object) > MaxBodyDepth {
		return bodyTooDeep()
	}
	r.Body = object
	return nil
}

func depth(value any) int {
	deepest := 0
	switch value := value.(type) {
	case document.Object:
		for _, inner := range value {
			deepest = max(deepest, depth(inner))
		}
	case []any:
		for _, inner := range value {
			deepest = max(deepest, depth(inner))
		}
	default:
		return 0
	}
	return deepest + 1
}

func (r *Request) classify() journal.Op {
	op := guessOp(r.Path)
	if r.resource != nil {
		op = r.resource.op
	}
	switch {
	case r.isRead():
		return journal.Read
	case op == journal.Write && r.Body["Boot"] != nil:
		return journal.SetBoot
	case op == journal.Login && r.Method == http.MethodDelete:
		return journal.Logout
	case op == journal.Login && r.Method != http.MethodPost:
		return journal.Write
	}
	return op
}

// guessOp classifies a write to something that the model lacks. An attempt
// counts even when the client has the vendor's URIs wrong.
func guessOp(path string) journal.Op {
	path = strings.ToLower(path)
	for _, hint := range []struct {
		text string
		op   journal.Op
	}{
		{"computersystem.reset", journal.Power},
		{"chassis.reset", journal.Power},
		{"manager.reset", journal.ResetManager},
		{"setdefaultbootorder", journal.SetBoot},
		{"bootsources", journal.SetBoot},
		{"virtualmedia", journal.Media},
		{"bios", journal.WriteBIOS},
		{"/accounts", journal.WriteAccount},
		{"/sessions/", journal.Login},
		{"/subscriptions", journal.Subscribe},
		{"updateservice", journal.Update},
		{"certificateservice", journal.WriteManager},
		{"licenseservice", journal.WriteManager},
		{"/managers/", journal.WriteManager},
	} {
		if strings.Contains(path, hint.text) {
			return hint.op
		}
	}
	return journal.Write
}
