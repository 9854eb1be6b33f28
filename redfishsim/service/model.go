package service

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/gorilla/mux"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
)

// Model is what all BMCs of one kind share. It is never changed once made.
type Model struct {
	profile *profile.Profile
	tree    *capture.Tree
	// captured is nil unless the resources come from a capture.
	captured *capturedModel
	// accounts and sessions are the policies that a BMC starts with.
	accounts machine.AccountPolicy
	sessions machine.SessionPolicy

	// resources holds what has a fixed URI, by its key, and router finds the
	// members of the collections that clients fill.
	resources map[string]*resource
	router    *mux.Router
	members   map[*mux.Route]*resource

	systems []boundSystem
	manager boundManager
	tasks   taskURIs
	// updateTargets maps the keys of what can be updated to a system's index, or to managerTarget.
	updateTargets map[string]int
	// secrets names the attributes that are passwords.
	secrets map[string]bool
	// biosRegistries has the keys of the registries that follow a BIOS.
	biosRegistries map[string]bool
}

// NewModel binds live behaviour, as p describes it, to the resources in tree.
// It takes the tree over.
func NewModel(p *profile.Profile, tree document.Tree) (*Model, error) {
	if tree.At(document.Root) == nil {
		return nil, errors.New("there is no service root")
	}
	m := newModel(p, capture.NewTree(tree))
	if len(m.tree.Members(m.tree.Follow(m.root(), "Systems"))) == 0 {
		return nil, errors.New("the service root leads to no system")
	}
	return m, m.bind()
}

func newModel(p *profile.Profile, tree *capture.Tree) *Model {
	return &Model{
		profile: p, tree: tree, accounts: p.Accounts, sessions: p.Sessions,
		resources: map[string]*resource{}, router: mux.NewRouter(), members: map[*mux.Route]*resource{},
		secrets: map[string]bool{}, biosRegistries: map[string]bool{},
	}
}

func (m *Model) bind() error {
	for _, body := range m.tree.Bodies {
		r := m.add(document.URI(body))
		r.body, r.reply = body, m.tree.Reply(r.uri)
		if r.reply != nil && (r.reply.Writable || plainProperties[document.Type(body)] != nil) {
			m.tree.At(r.uri) // Decodes it.
		}
		r.storePlainProperties()
	}
	m.bindFiles()
	for _, body := range m.tree.Bodies {
		m.refuseActions(m.at(body))
	}
	m.bindSystems()
	m.bindManagers()
	m.bindChassis()
	m.bindSessions()
	m.bindAccounts()
	m.bindServices()
	m.bindEntryPoints()
	maps.DeleteFunc(m.resources, func(_ string, r *resource) bool { return r.superseded })
	for _, r := range m.resources {
		m.finish(r)
	}
	return m.tree.Seal()
}

// Profile returns the profile that the model behaves by.
func (m *Model) Profile() *profile.Profile { return m.profile }

func (m *Model) root() document.Object { return m.tree.At(document.Root) }

// add makes an empty resource at uri, in place of any that was there.
func (m *Model) add(uri string) *resource {
	r := &resource{uri: uri, system: -1, op: journal.Write, writer: configureManager}
	m.resources[document.Key(uri)] = r
	return r
}

// at returns the resource that serves body.
func (m *Model) at(body document.Object) *resource {
	return m.resources[document.Key(document.URI(body))]
}

// refuseActions answers each of a resource's actions, until one is given a meaning.
func (m *Model) refuseActions(r *resource) {
	for name := range document.Get[document.Object](r.body, "Actions") {
		name = strings.TrimPrefix(name, "#")
		m.bindAction(r, name, guessOp(name), func(c *call) *Response { return c.refuse(actionNotSupported(name)) })
	}
}

// bindAction serves one of owner's actions, if it has it.
func (m *Model) bindAction(owner *resource, name string, op journal.Op, handle handler) {
	target := document.Text(owner.body, "Actions", "#"+name, "target")
	if target == "" {
		return
	}
	action := m.resources[document.Key(target)]
	if action == nil {
		action = m.add(target)
	}
	if action.system < 0 || action.system == owner.system {
		action.system, action.op, action.writer, action.post = owner.system, op, owner.writer, handle
	}
}

// below returns the resources at and under uri.
func (m *Model) below(uri string) []*resource {
	var found []*resource
	parent := document.Key(uri)
	for key, r := range m.resources {
		if rest, ok := strings.CutPrefix(key, parent); ok && (rest == "" || rest[0] == '/' || rest[0] == '?') {
			found = append(found, r)
		}
	}
	return found
}

// bindCollection makes a collection list what ids returns, in place of the
// members that it was captured with. It returns the resource that stands for
// every member.
func (m *Model) bindCollection(collection *resource, ids func(*call) []string) *resource {
	for _, captured := range m.below(collection.uri) {
		captured.superseded = captured.superseded || captured != collection
	}
	collection.gains("Members")
	collection.addView(func(c *call, body document.Object) {
		delete(body, capture.NextLink)
		links := []any{}
		for _, id := range ids(c) {
			links = append(links, document.Link(document.Child(collection.uri, id)))
		}
		body["Members"] = links
	})
	member := m.bindMembers(collection.uri, ids)
	member.op, member.writer = collection.op, collection.writer
	return member
}

// bindMembers routes parent/{id} to a new resource, for each id that exists.
func (m *Model) bindMembers(parent string, ids func(*call) []string) *resource {
	member := &resource{uri: parent, system: -1, op: journal.Write, writer: configureManager, ids: ids}
	prefix := regexp.QuoteMeta(strings.Trim(parent, "/"))
	m.members[m.router.Path("/{parent:(?i:"+prefix+")}/{id}")] = member
	return member
}

// finish works out what is the same for every request to r.
func (m *Model) finish(r *resource) {
	switch static := len(r.views) == 0 && r.stamp == nil; {
	case r.reply != nil:
		m.finishCaptured(r, static)
	case r.body != nil && static && !isPersonal("", r.body):
		r.fixed = sync.OnceValue(func() view { return m.newView(maps.Clone(r.body), "") })
	}
}

// Serves reports whether a request could reach a resource at a path, in which * stands for anything.
func (m *Model) Serves(pattern string) bool {
	filter := journal.Filter{Paths: []string{pattern}}
	for _, r := range m.resources {
		if filter.Matches(journal.Entry{Path: r.uri}) {
			return true
		}
	}
	// A member of a collection that clients fill may have any id.
	pattern = strings.TrimSuffix(pattern, "/")
	id := strings.ReplaceAll(path.Base(pattern), "*", "")
	for _, member := range m.members {
		if filter.Matches(journal.Entry{Path: document.Child(member.uri, cmp.Or(id, "1"))}) {
			return true
		}
	}
	return false
}

// route returns the resource at path, or nil, and its id if it is a member.
func (m *Model) route(method, path string) (r *resource, id string) {
	key := document.Key(path)
	if r := m.resources[key]; r != nil {
		return r, ""
	}
	if collection, ok := strings.CutSuffix(key, "/members"); ok && method == http.MethodPost {
		if r := m.resources[collection]; r != nil && (r.body["Members"] != nil || r.asText && r.reply.IsCollection) {
			return r, ""
		}
	}
	var match mux.RouteMatch
	if m.router.Match(&http.Request{URL: &url.URL{Path: strings.TrimSuffix(path, "/")}}, &match) {
		return m.members[match.Route], match.Vars["id"]
	}
	return nil, ""
}
