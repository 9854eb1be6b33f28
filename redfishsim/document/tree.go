package document

import (
	"net/url"
	"strings"
)

// Tree is the resources of one BMC, by [Key].
type Tree map[string]Object

// Key returns the form in which URIs are compared. BMCs link to one resource in
// mixed case, and with and without escapes or a final slash.
func Key(uri string) string {
	if unescaped, err := url.PathUnescape(uri); err == nil {
		uri = unescaped
	}
	return strings.ToLower(strings.TrimSuffix(uri, "/"))
}

// Child returns the URI of the resource called name below parent.
func Child(parent, name string) string { return strings.TrimSuffix(parent, "/") + "/" + name }

// URI returns the address that a resource gives for itself.
func URI(object Object) string { return Text(object, "@odata.id") }

// At returns the resource at uri, or nil.
func (t Tree) At(uri string) Object { return t[Key(uri)] }

// Put stores a resource under its own URI.
func (t Tree) Put(object Object) { t[Key(URI(object))] = object }

// Follow returns the resource that the reference at path points to, or nil if
// there is no reference or it is dead.
func (t Tree) Follow(object Object, path ...string) Object { return t.At(Target(object, path...)) }

// Members returns the resources in a collection, without the dead links.
func (t Tree) Members(collection Object) []Object {
	var members []Object
	for _, link := range Items[Object](collection, "Members") {
		if member := t.Follow(link); member != nil {
			members = append(members, member)
		}
	}
	return members
}
