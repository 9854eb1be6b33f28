package service

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/clock"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/rawjson"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// Change is one way in which a BMC that has just started differs from its capture.
type Change struct {
	// Reason is one word, such as identity, power or sessions. docs/simulator-captures.md explains each.
	Reason string `json:"reason"`
	// How is added, changed or removed.
	How string `json:"how"`
	URI string `json:"uri"`
	// Property is a path such as Fans/SerialNumber, in which a list stands for its
	// items. It is empty if the change is about the whole resource.
	Property string `json:"property,omitempty"`
}

const (
	added   = "added"
	changed = "changed"
	removed = "removed"
)

// Changes compares what a new BMC serves with the model's capture, if it has one.
func (m *Model) Changes(config Config) ([]Change, error) {
	if !m.isCapture() {
		return nil, nil
	}
	config.Clock = clock.NewManual(time.Unix(0, 0)) // At no capture's time, so that a running clock is always listed.
	s, err := m.New(config)
	if err != nil {
		return nil, err
	}
	defer s.machine.Close()
	changes := slices.Concat(m.captured.textChanges(), m.resourceChanges())
	s.machine.Do(func(state *machine.State) {
		c := &call{Request: &Request{Method: http.MethodGet}, service: s, state: state}
		for _, r := range m.resources {
			if r.reply != nil && r.body != nil && !r.asText {
				changes = append(changes, c.at(r, "").changes()...)
			}
		}
		changes = append(changes, c.memberChanges()...)
	})
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.URI, b.URI), cmp.Compare(a.How, b.How),
			cmp.Compare(a.Property, b.Property))
	})
	return slices.Compact(changes), nil
}

// textChanges compares the resources that have no state.
func (m *Model) textChanges() (changes []Change) {
	for _, r := range m.resources {
		switch {
		case !r.asText:
		case r.reply.IsCollection:
			changes = append(changes, m.anyCall(r).changes()...)
		default:
			changes = append(changes, identityChanges(r.uri, nil, r.reply.Body)...)
		}
	}
	return changes
}

// resourceChanges finds the URIs that are served and were not captured, and the reverse.
func (m *Model) resourceChanges() (changes []Change) {
	whole := func(how, uri string) {
		changes = append(changes, Change{Reason: m.reasonFor(uri, nil), How: how, URI: uri})
	}
	for key, r := range m.resources {
		reply := m.tree.Capture.Replies[key]
		switch {
		case !r.accepts(http.MethodGet):
		case r.reply == nil && reply == nil:
			whole(added, r.uri)
		case r.reply == nil:
			whole(changed, r.uri)
		}
	}
	for key, reply := range m.tree.Capture.Replies {
		if m.resources[key] == nil {
			whole(removed, reply.URI)
		}
	}
	for _, reply := range m.tree.Capture.Shadowed {
		changes = append(changes, Change{Reason: "duplicate", How: removed, URI: reply.File})
	}
	return changes
}

// memberChanges lists what the live collections start with, such as the administrator's account.
func (c *call) memberChanges() (changes []Change) {
	for _, member := range c.model().members {
		for _, id := range member.ids(c.at(member, "")) {
			if uri := document.Child(member.uri, id); c.model().tree.Reply(uri) == nil {
				changes = append(changes, Change{Reason: c.model().reasonFor(uri, nil), How: added, URI: uri})
			}
		}
	}
	return changes
}

// changes compares the resource that the call is for with its file.
func (c *call) changes() []Change {
	captured := c.resource.reply.Decode()
	restoreID(captured, c.resource.reply)
	d := &differ{model: c.model(), uri: c.resource.uri, found: map[Change]bool{}}
	d.objects(nil, captured, c.renderCaptured().body)
	return slices.Collect(maps.Keys(d.found))
}

// differ collects the changes of one resource.
type differ struct {
	model *Model
	uri   string
	found map[Change]bool
}

func (d *differ) note(reason, how string, path []string) {
	d.found[Change{Reason: reason, How: how, URI: d.uri, Property: strings.Join(path, "/")}] = true
}

func (d *differ) objects(path []string, was, is document.Object) {
	for name, value := range was {
		if inner := append(slices.Clip(path), name); has(is, name) {
			d.values(inner, value, is[name])
		} else {
			d.note(d.model.reasonFor(d.uri, inner), removed, inner)
		}
	}
	for name := range is {
		if inner := append(slices.Clip(path), name); !has(was, name) {
			d.note(d.model.reasonFor(d.uri, inner), added, inner)
		}
	}
}

func (d *differ) values(path []string, was, is any) {
	switch was := was.(type) {
	case document.Object:
		if is, ok := is.(document.Object); ok {
			d.objects(path, was, is)
			return
		}
	case []any:
		if is, ok := is.([]any); ok && len(is) == len(was) {
			for i := range was {
				d.values(path, was[i], is[i])
			}
			return
		}
	case json.RawMessage:
		if _, ok := is.(json.RawMessage); ok {
			for _, change := range identityChanges(d.uri, path, was) {
				d.found[change] = true
			}
			return
		}
	case string, json.Number, bool, nil:
		if was == is {
			return
		}
	}
	switch {
	case bytes.Equal(encode(was), encode(is)):
	case derivationOf(path[len(path)-1], was) != nil:
		d.note("identity", changed, path)
	default:
		d.note(d.model.reasonFor(d.uri, path), changed, path)
	}
}

// identityChanges lists the identities in JSON text.
func identityChanges(uri string, path []string, text []byte) (changes []Change) {
	paths := map[string]bool{}
	rawjson.Values(text, func(s rawjson.String) {
		if derivationOf(s.Property(), s.Text) != nil {
			paths[strings.Join(slices.Concat(path, s.Path), "/")] = true
		}
	})
	for path := range maps.Keys(paths) {
		changes = append(changes, Change{Reason: "identity", How: changed, URI: uri, Property: path})
	}
	return changes
}

// reasonByProperty gives the reason for a change of a resource's own property.
var reasonByProperty = map[string]string{
	"PowerState": "power", "BootProgress": "power", "PowerControl": "power",
	"UUID": "identity", "Boot": "boot", "@Redfish.Settings": "settings", "@odata.etag": "tag", "DateTime": "clock",
	"BiosVersion": "entry", "FirmwareVersion": "entry", "Version": "entry", "Attributes": "entry", "RegistryEntries": "entry",
	featuresKey: "protocol", "ServerSentEventUri": "protocol",
}

// reasonFor says why a resource, or the property at path, is not as it was captured.
func (m *Model) reasonFor(uri string, path []string) string {
	key, name := document.Key(uri), ""
	if len(path) > 0 {
		name = path[0]
	}
	if name == "Attributes" && m.secrets[path[len(path)-1]] {
		return "secret"
	}
	if reason := reasonByProperty[name]; reason != "" {
		return reason
	}
	if key == document.Root {
		key = document.Key(document.Target(m.root(), path...)) // A change of a link is about what it leads to.
		if len(path) > 0 && path[len(path)-1] == "@odata.id" {
			key = document.Key(document.Target(m.root(), path[:len(path)-1]...))
		}
	}
	if reason := m.serviceAt(key); reason != "" || name == "Links" && document.Key(uri) == document.Root {
		return cmp.Or(reason, "sessions")
	}
	switch r := m.resources[key]; {
	case name == countKey || name == capture.NextLink:
		return "count"
	case r != nil && r.public && name == "":
		return "protocol"
	case r != nil && has(r.body, "Attributes") && name == "":
		return "settings"
	}
	return "other"
}

// serviceAt names the live service that the resource with that key belongs to, or returns "".
func (m *Model) serviceAt(key string) string {
	within := func(uri string) bool {
		rest, ok := strings.CutPrefix(key, document.Key(uri))
		return uri != "" && ok && (rest == "" || rest[0] == '/' || rest[0] == '?')
	}
	for reason, s := range map[string]capture.Service{
		"sessions": capture.Sessions, "accounts": capture.Accounts, "events": capture.Events, "tasks": capture.Tasks,
	} {
		if within(document.Target(m.root(), s.Link)) || within(document.Target(m.tree.Follow(m.root(), s.Link), s.Collection)) {
			return reason
		}
	}
	switch {
	case within(document.Target(m.root(), "Links", "Sessions")):
		return "sessions"
	case within(document.Text(m.tree.Follow(m.root(), capture.Events.Link), "ServerSentEventUri")):
		return "events"
	case within(document.Target(m.root(), "JobService")), m.manager.uri != "" && within(document.Child(m.manager.uri, "Jobs")):
		return "tasks"
	}
	return ""
}
