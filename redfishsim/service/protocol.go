package service

import (
	"cmp"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// Serve carries out a request that [Service.Authenticate] has let through. One
// that it refuses changes nothing.
func (s *Service) Serve(r *Request) *Response {
	var reply *Response
	s.machine.Do(func(state *machine.State) {
		reply = (&call{Request: r, service: s, state: state}).serve()
	})
	reply.charset = strings.Contains(strings.ToLower(r.Header.Get("Accept")), "charset=utf-8")
	return reply
}

func (c *call) serve() *Response {
	r := c.resource
	if c.unreadable != nil && c.unreadable.status == http.StatusRequestURITooLong {
		return c.refuse(c.unreadable)
	}
	if !c.exists() {
		return c.refuse(missingAtURI(c.Path))
	}
	reply := c.dispatch()
	if c.isRead() || reply.Status == http.StatusMethodNotAllowed {
		reply.allow = r.allow()
	}
	return reply
}

// exists reports whether there is a resource at the request's URI.
func (c *call) exists() bool {
	if c.resource != nil && c.resource.ids != nil {
		return slices.Contains(c.resource.ids(c), c.id)
	}
	return c.resource != nil && !c.state.Collections.Removed(c.resource.uri)
}

func (c *call) dispatch() *Response {
	r := c.resource
	if !r.accepts(c.Method) {
		return c.refuse(methodNotAllowed())
	}
	query, badQuery := c.options()
	if problem := cmp.Or(c.authorize(), c.checkHeaders(), badQuery, c.unreadable); problem != nil {
		return c.refuse(problem)
	}
	switch c.Method {
	case http.MethodPost:
		// If-Match is not checked: clients send an action the tag of its parent.
		return r.post(c)
	case http.MethodPatch, http.MethodDelete:
		if tags := c.Header.Get("If-Match"); tags != "" && !c.model().tagMatches(tags, c.view().etag) {
			return c.refuse(preconditionFailed())
		}
		if c.Method == http.MethodDelete {
			return r.remove(c)
		}
		return c.patch()
	}
	if r.get != nil {
		return r.get(c)
	}
	if r == c.model().tasks.tasks && c.task().Result != "" {
		return exportResult(c.task())
	}
	return c.read(query)
}

func (c *call) checkHeaders() *message {
	if version := c.Header.Get("Odata-Version"); version != "" && version != "4.0" {
		return headerInvalid(http.StatusPreconditionFailed, "OData-Version")
	}
	if c.resource.get == nil && !accepts(c.Header.Get("Accept"), "application/json") {
		return headerInvalid(http.StatusNotAcceptable, "Accept")
	}
	if contentType := c.Header.Get("Content-Type"); c.bodySize > 0 && contentType != "" && c.upload == nil {
		if mediaType, _, _ := mime.ParseMediaType(contentType); mediaType != "application/json" {
			return headerInvalid(http.StatusUnsupportedMediaType, "Content-Type").because("send application/json")
		}
	}
	return nil
}

// accepts reports whether an Accept header allows a media type.
func accepts(accept, offered string) bool {
	family, _, _ := strings.Cut(offered, "/")
	for choice := range strings.SplitSeq(accept, ",") {
		mediaType, _, _ := strings.Cut(choice, ";")
		switch strings.ToLower(strings.TrimSpace(mediaType)) {
		case "", "*/*", family + "/*", offered:
			return true
		}
	}
	return false
}

// tagMatches reports whether an If-Match or If-None-Match header names current.
func (m *Model) tagMatches(header, current string) bool {
	bare := func(tag string) string { return strings.Trim(strings.TrimPrefix(tag, "W/"), `"`) }
	for tag := range strings.SplitSeq(header, ",") {
		tag = strings.TrimSpace(tag)
		if tag == "*" || tag == current || !m.profile.Protocol.ExactETags && bare(tag) == bare(current) {
			return true
		}
	}
	return false
}

func (c *call) read(query options) *Response {
	current := c.view()
	members, isCollection := current.body["Members"].([]any)
	switch pageSize := c.model().profile.Protocol.PageSize; {
	case !query.pages() && (pageSize == 0 || len(members) <= pageSize):
	case !isCollection:
		return c.refuse(queryNeedsCollection())
	case query.only && len(members) == 1:
		link, _ := members[0].(document.Object)
		only := c.at(c.model().route(http.MethodGet, document.URI(link)))
		only.query = ""
		return only.serve()
	default:
		current = c.page(current, members, query)
	}
	reply := c.reply(http.StatusOK, current)
	if query.expand.levels > 0 {
		reply.etag = "" // It would not change with the resources that are expanded.
	} else if tags := c.Header.Get("If-None-Match"); tags != "" && c.model().tagMatches(tags, current.etag) {
		reply.Status = http.StatusNotModified
	}
	if query.reshapes() {
		return c.reshape(reply, query)
	}
	return reply
}

// page cuts a collection down to the members asked for and the vendor's page size.
func (c *call) page(whole view, members []any, query options) view {
	members = members[min(query.skip, len(members)):]
	if query.top >= 0 {
		members = members[:min(query.top, len(members))]
	}
	patch := document.Object{"Members": members}
	if size := c.model().profile.Protocol.PageSize; size > 0 && len(members) > size {
		next := c.uri() + "?$skip=" + strconv.Itoa(query.skip+size)
		if query.top >= 0 {
			next += "&$top=" + strconv.Itoa(query.top-size)
		}
		values, _ := url.ParseQuery(c.query)
		for _, name := range []string{"$expand", "$select"} {
			if values.Has(name) {
				next += "&" + name + "=" + url.QueryEscape(values.Get(name))
			}
		}
		patch = document.Object{"Members": members[:size], "Members@odata.nextLink": next}
	}
	return whole.with(patch)
}
