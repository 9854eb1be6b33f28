package service

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/rawjson"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
)

// capturedModel is what a model knows of the capture that it serves.
type capturedModel struct {
	// vendor is the built-in profile beneath the model's. Its numbers give way to the capture's.
	vendor *profile.Profile
	// lacking names the additions that were not asked for and would change something.
	lacking []string
	// textChanges is worked out once, since it is the same for every BMC.
	textChanges func() []Change
}

// NewCapturedModel is [NewModel] for the replies of a real BMC. It serves them as
// they are, but for what [Model.Changes] lists. The items of add are [Additions].
func NewCapturedModel(p *profile.Profile, captured *capture.Capture, add []string) (*Model, error) {
	vendor := p.Extends
	if vendor == "" && slices.Contains(profile.Names(), p.Name) {
		vendor = p.Name
	}
	base, err := profile.Load(vendor)
	if err != nil {
		return nil, err
	}
	m := newModel(p, captured.Tree())
	m.captured = &capturedModel{vendor: base, textChanges: sync.OnceValue(m.textChanges)}
	m.complete(add)
	if err := m.bind(); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Model) isCapture() bool { return m.captured != nil }

// bindFiles serves the replies that are no resources: errors, and files that are not JSON objects.
func (m *Model) bindFiles() {
	for key, reply := range m.tree.Capture.Replies {
		if m.resources[key] != nil {
			continue
		}
		r := m.add(reply.URI)
		r.reply, r.op = reply, guessOp(key)
		r.get = func(*call) *Response {
			return &Response{Status: reply.Status, Body: reply.Body, mediaType: reply.MediaType}
		}
	}
}

// routeCapturedPage leads a read to the page that was captured for just its query, if there is one.
func (m *Model) routeCapturedPage(r *Request) {
	if r.query == "" || r.resource == nil || r.resource.reply == nil || !r.isRead() {
		return
	}
	for _, path := range []string{r.resource.uri, strings.TrimSuffix(r.Path, "/"), r.Path} {
		if page := m.resources[document.Key(path+"?"+r.query)]; page != nil {
			r.resource, r.query = page, ""
			return
		}
	}
}

// finishCaptured is finish for what a capture has.
func (m *Model) finishCaptured(r *resource, static bool) {
	if r.body == nil {
		return
	}
	if !r.reply.IsResource() { // The simulator has put something of its own in place of an error.
		r.reply = nil
		m.finish(r)
		return
	}
	if r.uri == m.manager.uri {
		r.gains("FirmwareVersion")
	}
	if !static || len(r.edits) > 0 {
		m.tree.At(r.uri) // Decodes it.
	}
	r.asText = !m.tree.IsDecoded(r.uri)
	if !r.asText && static && r.body[capture.NextLink] == nil && !isPersonal("", r.body) {
		r.fixed = sync.OnceValue(func() view { return m.anyCall(r).renderCaptured() })
	}
}

// anyCall returns a read by no BMC in particular, for a resource that has no state.
func (m *Model) anyCall(r *resource) *call {
	return &call{Request: &Request{Method: http.MethodGet, resource: r}, service: &Service{model: m}}
}

// textView is the view of a resource that has no state, without its decoded body.
func (m *Model) textView(r *resource, text []byte) view {
	v := view{json: text, etag: r.reply.Tag, schema: describedBy(r.body)}
	if !usableTag(v.etag) {
		v.etag = m.tagOf(text, "")
	}
	return v
}

func usableTag(tag string) bool {
	return tag != "" && httpguts.ValidHeaderFieldValue(tag) && !strings.Contains(tag, ",") && tag == strings.TrimSpace(tag)
}

// renderCaptured is render for a captured resource. Views may change its properties, but not add to them.
func (c *call) renderCaptured() view {
	r, m := c.resource, c.model()
	captured := r.body
	if r.asText {
		captured = r.reply.Decode()
	}
	captured = m.joinPages(captured, c.query != "")
	body := c.service.identity().personalize(captured)
	restoreID(body, r.reply)
	var before []byte
	if len(r.views) > 0 {
		before = encode(body)
	}
	for _, update := range r.views {
		update(c, body)
	}
	prune(body, captured, r.gained)
	keepBlankSecrets(body, captured)
	if members, ok := body["Members"].([]any); ok && body[capture.NextLink] == nil && !strings.Contains(r.uri, "?") {
		refresh(body, len(members), countKey)
	}

	v := m.textView(r, encode(body))
	v.body = body
	// The captured tag stands until the state changes, unless a client could not send it back.
	unusable := r.reply.Tag != "" && !usableTag(r.reply.Tag) && len(r.edits) > 0
	if unusable || len(r.views) > 0 && !bytes.Equal(before, v.json) {
		if v.etag = m.tagOf(v.json, ""); r.reply.Tag != "" {
			body["@odata.etag"] = v.etag
			v.json = encode(body)
		}
	}
	if r.stamp != nil {
		patch := document.Object{}
		r.stamp(c, patch)
		prune(patch, captured, nil)
		v = v.with(patch)
	}
	return v
}

// restoreID puts back the @odata.id that was captured, in place of the resource's true URI.
func restoreID(body document.Object, reply *capture.Reply) {
	if body["@odata.id"] = reply.ID; reply.ID != "" {
		return
	}
	delete(body, "@odata.id")
	for name, value := range rawjson.Properties(reply.Body) {
		if name == "@odata.id" {
			body[name] = json.RawMessage(value)
		}
	}
}

// joinPages ends a collection at a page that was not captured, since the real BMC
// did have it. For a query, which is about the whole collection, it lists every page.
func (m *Model) joinPages(page document.Object, whole bool) document.Object {
	next := document.Text(page, capture.NextLink)
	if next == "" || !whole && m.tree.Reply(next) != nil {
		return page
	}
	return document.Merge(page, document.Object{"Members": m.tree.Links(page), capture.NextLink: nil})
}

// prune removes from body the properties that captured lacks, at any depth of
// objects, except those that are named in gained and are not empty.
func prune(body, captured document.Object, gained []string) {
	for name, value := range body {
		was, existed := captured[name]
		inner, isObject := value.(document.Object)
		switch wasObject, hadObject := was.(document.Object); {
		case slices.Contains(gained, name) && (existed || value != ""):
		case !existed:
			delete(body, name)
		case was == nil && value == "":
			body[name] = nil
		case isObject && hadObject:
			prune(inner, wasObject, nil)
		}
	}
}

// keepBlankSecrets puts back a password attribute that was captured blank or as stars. It tells nothing.
func keepBlankSecrets(body, captured document.Object) {
	shown := attributesOf(body)
	for name, value := range attributesOf(captured) {
		if text, isText := value.(string); isText && has(shown, name) && shown[name] == nil && strings.Trim(text, "*") == "" {
			shown[name] = value
		}
	}
}

// adopt replaces a number of the profile with the one that was captured, counted in
// units. A number that a quirk or a profile file has changed from the vendor's stays.
func adopt[T ~int | ~int64](own *T, vendor T, captured any, unit T) {
	const most = 1 << 30
	if number, ok := document.Integer(captured); ok && number >= 0 && number < most && *own == vendor {
		*own = T(number) * unit
	}
}

// showNumber shows a number of a policy. Where a capture has none, or zero for none, that stays until it is changed.
func showNumber(c *call, body document.Object, name string, now, atStart int) {
	captured, _ := document.Integer(body[name])
	locksOut := name == "AccountLockoutThreshold" && now > 0 // By a quirk, though the capture does not.
	if captured > 0 || locksOut || now != atStart || c.resource.reply == nil {
		body[name] = now
	}
}
