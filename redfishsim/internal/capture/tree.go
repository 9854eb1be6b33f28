package capture

import (
	"fmt"
	"maps"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// MaxLiveValues bounds the JSON values that one [Tree] decodes.
const MaxLiveValues = 4_000_000

// NextLink is the property that leads to a collection's next page.
const NextLink = "Members@odata.nextLink"

// Tree is a [document.Tree] that decodes a captured resource when it is first reached.
type Tree struct {
	// Bodies has every resource. One that has not been reached holds only its
	// @odata.id and @odata.type, and is filled in place.
	Bodies document.Tree
	// Capture is empty for a tree that was given whole.
	Capture *Capture

	undecoded map[string]*Reply
	values    int
	sealed    bool
	err       error
}

// NewTree returns a tree of resources that are decoded already.
func NewTree(bodies document.Tree) *Tree { return &Tree{Bodies: bodies, Capture: &Capture{}} }

// Tree returns the capture's resources, for one model to take over.
func (c *Capture) Tree() *Tree {
	t := &Tree{Bodies: document.Tree{}, Capture: c, undecoded: map[string]*Reply{}}
	for key, reply := range c.Replies {
		if reply.IsResource() {
			t.Bodies[key], t.undecoded[key] = reply.stub(), reply
		}
	}
	return t
}

// At returns the resource at uri, or nil.
func (t *Tree) At(uri string) document.Object {
	key := document.Key(uri)
	reply := t.undecoded[key]
	switch {
	case reply == nil || t.err != nil:
	case t.sealed:
		return reply.Decode()
	default:
		if t.values += reply.decodedValues(); t.values > MaxLiveValues {
			t.err = fmt.Errorf("at %s, the resources that have state pass the limit of %d JSON values",
				reply.File, MaxLiveValues)
			break
		}
		maps.Copy(t.Bodies[key], reply.Decode())
		delete(t.undecoded, key)
	}
	return t.Bodies[key]
}

// IsDecoded reports whether the resource at uri has been reached.
func (t *Tree) IsDecoded(uri string) bool { return t.undecoded[document.Key(uri)] == nil }

// Seal makes the tree safe for concurrent use: what is decoded from now on is
// not kept. It reports whether too much was decoded.
func (t *Tree) Seal() error {
	t.sealed = true
	return t.err
}

// Follow returns the resource that the reference at path points to, or nil if
// there is no reference or it is dead.
func (t *Tree) Follow(object document.Object, path ...string) document.Object {
	if uri := document.Target(object, path...); uri != "" {
		return t.At(uri)
	}
	return nil
}

// Members returns the resources on every page of a collection, without the dead links.
func (t *Tree) Members(collection document.Object) []document.Object {
	var members []document.Object
	for _, link := range t.Links(collection) {
		object, _ := link.(document.Object)
		if member := t.Follow(object); member != nil {
			members = append(members, member)
		}
	}
	return members
}

// Links returns the Members of every page of a collection.
func (t *Tree) Links(collection document.Object) []any {
	links, seen := []any{}, map[string]bool{document.Key(document.URI(collection)): true}
	for page := collection; page != nil; {
		links = append(links, document.Get[[]any](page, "Members")...)
		next := document.Key(document.Text(page, NextLink))
		if next == "" || seen[next] {
			break
		}
		page, seen[next] = t.At(document.Text(page, NextLink)), true
	}
	return links
}

// Alias serves, at a URI outside the service root, the file that a short
// capture has put inside it. It reports whether there is one.
func (t *Tree) Alias(uri string) bool {
	key := document.Key(uri)
	reply := t.Capture.Replies[document.Root+key]
	if !t.Capture.Short || strings.HasPrefix(key, "/redfish/") || reply == nil || !reply.IsResource() || t.Bodies[key] != nil {
		return false
	}
	moved := *reply
	moved.URI = uri
	t.Bodies[key], t.undecoded[key] = moved.stub(), &moved
	return true
}

// Reply returns what was captured at uri, or nil.
func (t *Tree) Reply(uri string) *Reply {
	key := document.Key(uri)
	if reply := t.Capture.Replies[key]; reply != nil || t.Bodies[key] == nil || !t.Capture.Short {
		return reply
	}
	return t.Capture.Replies[document.Root+key]
}
