package service

import (
	"fmt"
	"hash/fnv"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
)

// view is a resource as a client would see it at one moment. It is never changed.
type view struct {
	body         document.Object
	json         []byte
	etag, schema string
	// revision is that of the machine, for a view that is cached.
	revision uint64
}

const countKey = "Members@odata.count"

// newView takes over body, and makes its counts and its tag true.
func (m *Model) newView(body document.Object, secretVersion string) view {
	delete(body, "@odata.etag")
	if members, ok := body["Members"].([]any); ok {
		body[countKey] = len(members)
		delete(body, capture.NextLink)
	}
	v := view{body: body, json: encode(body), schema: describedBy(body)}
	v.etag = m.tagOf(v.json, secretVersion)
	if kind := document.Type(body); kind == "ManagerAccount" || kind == "ComputerSystem" && m.profile.Protocol.SystemETag {
		// Splicing it in spares encoding the body a second time.
		body["@odata.etag"] = v.etag
		v.json = slices.Concat([]byte(`{"@odata.etag":`), encode(v.etag), []byte(","), v.json[1:])
	}
	return v
}

// tagOf returns the entity tag of a body.
func (m *Model) tagOf(json []byte, secretVersion string) string {
	hash := fnv.New64a()
	hash.Write(json)
	hash.Write([]byte(secretVersion))
	if m.profile.Protocol.StrongETags {
		return fmt.Sprintf(`"%016x"`, hash.Sum64())
	}
	return fmt.Sprintf(`W/"%016x"`, hash.Sum64())
}

// with returns v with a merge patch applied, under the same tag.
func (v view) with(patch document.Object) view {
	v.body = document.Merge(v.body, patch)
	v.json = encode(v.body)
	return v
}

const schemaSite = "http://redfish.dmtf.org/schemas/v1/"

// describedBy returns the Link header that names a resource's schema.
func describedBy(body document.Object) string {
	namespace := schemaNamespace(body)
	if namespace == "" {
		return ""
	}
	return "<" + schemaSite + namespace + ".json>; rel=describedby"
}

// schemaNamespace returns "Bios.v1_2_0" for a resource of type "#Bios.v1_2_0.Bios".
func schemaNamespace(body document.Object) string {
	odataType := strings.TrimPrefix(document.Text(body, "@odata.type"), "#")
	return odataType[:max(0, strings.LastIndex(odataType, "."))]
}

// view renders the resource that the call is for.
func (c *call) view() view {
	r, s := c.resource, c.service
	if r.fixed != nil {
		return r.fixed()
	}
	if r.asText && !r.reply.IsCollection {
		return c.model().textView(r, s.identity().personalizeText(r.reply.Body))
	}
	if cached, ok := s.cache[r]; ok && cached.revision == c.state.Revision() {
		return cached
	}
	v := c.render()
	if r.polled {
		if s.cache == nil {
			s.cache = map[*resource]view{}
		}
		// The decoded body is several times the size of its JSON.
		s.cache[r] = view{json: v.json, etag: v.etag, schema: v.schema, revision: c.state.Revision()}
	}
	return v
}

// render is view without the caches, so its body is always there.
func (c *call) render() view {
	r := c.resource
	if r.reply != nil {
		return c.renderCaptured()
	}
	body := c.service.identity().personalize(r.body)
	if r.ids != nil {
		body["@odata.id"], body["Id"] = c.uri(), c.id
	}
	for _, update := range r.views {
		update(c, body)
	}
	var secretVersion string
	if r.secretVersion != nil {
		secretVersion = r.secretVersion(c)
	}
	v := c.model().newView(body, secretVersion)
	if r.stamp != nil {
		patch := document.Object{}
		r.stamp(c, patch)
		v = v.with(patch)
	}
	return v
}

func (c *call) reply(status int, v view) *Response {
	return &Response{Status: status, Body: v.json, etag: v.etag, schema: v.schema}
}

// replyWithNotes returns the resource, with messages about the request.
func (c *call) replyWithNotes(status int, notes ...*message) *Response {
	v := c.render()
	if len(notes) > 0 {
		v = v.with(document.Object{"@Message.ExtendedInfo": c.model().extendedInfo(notes...)})
	}
	return c.reply(status, v)
}

// created answers a POST with the new member.
func (c *call) created(member *resource, id string, notes ...*message) *Response {
	c = c.at(member, id)
	reply := c.replyWithNotes(http.StatusCreated, notes...)
	reply.location = c.uri()
	return reply
}

// set stores value at a path in body, and makes the objects on the way.
func set(body document.Object, value any, path ...string) {
	for _, name := range path[:len(path)-1] {
		inner, ok := body[name].(document.Object)
		if !ok {
			inner = document.Object{}
			body[name] = inner
		}
		body = inner
	}
	body[path[len(path)-1]] = value
}

// has reports whether body has a property at path, even if it is null.
func has(body document.Object, path ...string) bool {
	_, ok := document.Get[document.Object](body, path[:len(path)-1]...)[path[len(path)-1]]
	return ok
}

// refresh is set for a property that not every vendor has.
func refresh(body document.Object, value any, path ...string) {
	if has(body, path...) {
		set(body, value, path...)
	}
}

// showChanged sets a property only if its value is not the one that the BMC
// started with. Until then a capture's own value, or its lack of one, shows.
func showChanged[T comparable](c *call, body document.Object, now, atStart T, path ...string) {
	if now != atStart || c.resource.reply == nil {
		set(body, now, path...)
	}
}

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05-07:00") }
