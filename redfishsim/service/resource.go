package service

import (
	"net/http"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// handler answers a request that has passed the protocol's own checks.
type handler func(*call) *Response

// resource is one URI of a model, or all the members of one collection.
type resource struct {
	// uri is that of the collection, for its members.
	uri string
	// body is what the model holds; it is nil for an action.
	body document.Object
	// system is the index of the system that it belongs to, or -1.
	system int
	// op is what a write to it is journalled as.
	op journal.Op
	// ids lists the members that exist, and is nil for any other resource.
	ids func(*call) []string

	// reply is what a capture has at this URI, or nil.
	reply *capture.Reply
	// asText marks a captured resource that is kept only as text, since it has no state.
	asText bool
	// gained names the properties that views may add to a captured resource.
	gained []string
	// superseded marks a captured member of a collection that clients now fill.
	superseded bool

	// public resources can be read without credentials.
	public bool
	// reader and writer are the privileges needed, unless owns reports that the
	// resource is the caller's own.
	reader, writer privilege
	owns           func(*call) bool

	// views bring a copy of body up to date with the machine.
	views []func(*call, document.Object)
	// stamp adds what changes by itself, such as the time, and so must not
	// count towards the entity tag.
	stamp func(*call, document.Object)
	// secretVersion makes the entity tag follow what the body does not show.
	secretVersion func(*call) string
	// fixed returns the view of a resource that is the same on every BMC.
	fixed func() view
	// polled resources are worth caching.
	polled bool

	// edits each offer some writable properties to a PATCH.
	edits []func(*call, *edit)
	// get replaces the rendering of body.
	get, post, remove handler
}

func (r *resource) addView(view func(*call, document.Object)) { r.views = append(r.views, view) }

func (r *resource) addEdit(offer func(*call, *edit)) { r.edits = append(r.edits, offer) }

func (r *resource) gains(names ...string) { r.gained = append(r.gained, names...) }

func (r *resource) accepts(method string) bool {
	switch method {
	case http.MethodGet, http.MethodHead:
		return r.body != nil || r.get != nil
	case http.MethodPatch:
		return len(r.edits) > 0
	case http.MethodPost:
		return r.post != nil
	case http.MethodDelete:
		return r.remove != nil
	}
	return false
}

// allow returns the value of the Allow header.
func (r *resource) allow() string {
	methods := []string{http.MethodGet, http.MethodHead, http.MethodPatch, http.MethodPost, http.MethodDelete}
	return strings.Join(slices.DeleteFunc(methods, func(method string) bool { return !r.accepts(method) }), ", ")
}

// call is a request while its machine is locked.
type call struct {
	*Request
	service *Service
	state   *machine.State
}

func (c *call) model() *Model { return c.service.model }

// host returns the system that the request concerns.
func (c *call) host() *machine.System { return c.state.Systems[c.System] }

// at returns the call as if it were for another resource, to render that one.
func (c *call) at(r *resource, id string) *call {
	request := *c.Request
	request.resource, request.id = r, id
	if r != nil {
		request.System = r.system
	}
	return &call{Request: &request, service: c.service, state: c.state}
}

// uri returns the address of the resource in its canonical spelling.
func (c *call) uri() string {
	if c.resource.ids != nil {
		return document.Child(c.resource.uri, c.id)
	}
	return c.resource.uri
}

// idsOf lists the ids of items.
func idsOf[T any](items []T, id func(T) string) []string {
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = id(item)
	}
	return ids
}
