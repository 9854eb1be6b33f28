package apiproxy

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
)

// errCut has the server reset the call's stream. Its connection stays, since it carries every watch and the lease too.
var errCut = errors.New("a fault cut the call off")

// interceptor is one replica's way to the API server.
type interceptor struct {
	proxy  *Proxy
	sender string
	next   http.RoundTripper
}

func (t *interceptor) RoundTrip(original *http.Request) (*http.Response, error) {
	p, request := t.proxy, original.Clone(original.Context())
	// The transport then undoes any compression, so that events can be told apart.
	request.Header.Del("Accept-Encoding")
	// A write that no fault is after passes as it comes, so that the API server sees even half of one.
	if head := callOf(t.sender, request, nil); head.IsWrite() && !p.mayFault(head) {
		return t.next.RoundTrip(request)
	}
	body, err := buffer(request)
	if err != nil {
		return nil, err
	}
	call := callOf(t.sender, request, body)
	firings := p.arrive(&call, body)
	if call.Fault != nil {
		// The API server takes this for the id of its audit events, by which the two records are joined.
		request.Header.Set("Audit-ID", call.ID)
		if call.IsWrite() {
			request = request.WithContext(p.ctx)
		}
	}
	response, err := t.apply(firings, call, request)
	if call.Fault != nil {
		p.mu.Lock()
		call.Fault.When.Until = time.Now()
		if err == nil && original.Context().Err() == nil {
			call.Fault.Status = response.StatusCode
		}
		p.mu.Unlock()
	}
	if err != nil || call.Verb != "watch" || response.StatusCode != http.StatusOK {
		return response, err
	}
	return response, p.follow(request.Context(), call, response)
}

// buffer reads a request's body, so that it can outlive its sender.
func buffer(request *http.Request) ([]byte, error) {
	if request.Body == nil {
		return nil, nil
	}
	defer request.Body.Close()
	body, err := io.ReadAll(request.Body)
	request.Body = io.NopCloser(bytes.NewReader(body))
	return body, err
}

// mayFault reports whether a fault in force matches a call but for the object, whose name may be in the body.
func (p *Proxy) mayFault(call history.Call) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(p.rules.Reports(), func(report fault.Report) bool {
		filter := p.faults[report.Rule.Name].Calls
		filter.Objects = nil
		return report.Active && filter.Matches(call)
	})
}

// arrive returns the faults that take hold of a call, and records it if there are any.
func (p *Proxy) arrive(call *history.Call, body []byte) []fault.Firing {
	p.mu.Lock()
	defer p.mu.Unlock()
	firings := p.fire(*call, func(f Fault) bool {
		actsOnStream := f.Expire || call.Verb == "watch" && keepsEvents(f)
		return !actsOnStream && (f.Rule.Effect.Status != http.StatusConflict || canConflict(*call, body))
	})
	if len(firings) == 0 {
		return nil
	}
	names := namesOf(firings)
	call.ID, call.Fault = rand.Text(), &history.CallFault{Name: names, When: history.Span{From: time.Now()}}
	p.record.calls = append(p.record.calls, *call)
	if call.Verb == "watch" {
		p.record.watchLost(*call, names, history.WatchRefused)
	}
	return firings
}

// namesOf names the faults that took hold together, as delays do with any other.
func namesOf(firings []fault.Firing) string {
	var names []string
	for _, firing := range firings {
		names = append(names, firing.Name)
	}
	return strings.Join(names, " and ")
}

// apply carries a call out under the effects of firings.
func (t *interceptor) apply(firings []fault.Firing, call history.Call, request *http.Request) (*http.Response, error) {
	if len(firings) == 0 {
		return t.next.RoundTrip(request)
	}
	effect := firings[0].Effect
	waited := func() bool { return t.proxy.await(request.Context(), firings[0], time.Now()) }
	switch {
	case effect.Status != 0 && !effect.Applied:
		return alter(refusal(call, effect, firings[0].Name), effect), nil
	case effect.Drop, (effect.Delay > 0 || effect.Hold) && !waited():
		return nil, errCut
	}
	response, err := t.apply(firings[1:], call, request)
	if err != nil {
		return nil, err
	}
	if effect.LoseReply || effect.HoldReply && !waited() {
		return nil, errors.Join(errCut, response.Body.Close())
	}
	if effect.Applied {
		_ = response.Body.Close() // nobody is to see that answer
		response = refusal(call, effect, firings[0].Name)
	}
	return alter(response, effect), nil
}

// refusal has no Retry-After unless the fault gives one: client-go would retry by itself, and the operator would never see it.
func refusal(call history.Call, effect fault.Effect, name string) *http.Response {
	status := statusOf(apierrors.NewGenericServerResponse(effect.Status, "", call.Resource.GroupResource(), call.Name, "fault "+name, 0, false))
	body, _ := json.Marshal(status) // it has only texts and numbers
	text := cmp.Or(effect.Body, string(body))
	return &http.Response{
		StatusCode: effect.Status, Header: http.Header{"Content-Type": {"application/json"}},
		Body: io.NopCloser(bytes.NewBufferString(text)), ContentLength: int64(len(text)),
	}
}

func statusOf(err *apierrors.StatusError) *metav1.Status {
	status := err.Status()
	status.Kind, status.APIVersion = "Status", "v1"
	return &status
}

// alter gives a response the headers of an effect, and cuts it off if the effect says so.
func alter(response *http.Response, effect fault.Effect) *http.Response {
	for name, value := range effect.Headers {
		response.Header.Set(name, value)
	}
	if effect.Truncate {
		// Of unknown length, it is sent as it is read. So the client has the status before the stream is reset.
		response.Body, response.ContentLength = &cutBody{ReadCloser: response.Body}, -1
	}
	return response
}

// cutBody gives half of what its first read finds, and then fails.
type cutBody struct {
	io.ReadCloser
	cut bool
}

func (b *cutBody) Read(p []byte) (int, error) {
	if b.cut {
		return 0, errCut
	}
	n, _ := b.ReadCloser.Read(p) // whatever went wrong, the next read fails
	b.cut = true
	return n / 2, nil
}
