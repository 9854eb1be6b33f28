package machine

import (
	"slices"
	"strconv"
)

// MaxCreated bounds what clients can add to one collection.
const MaxCreated = 64

// Created is a resource that a client made and that has no effect on the
// machine, such as a volume or a certificate.
type Created struct {
	ID string
	// Properties are what clients read. Do not change them.
	Properties map[string]any
}

// Collections are how clients have changed the collections that a BMC came with.
type Collections struct {
	state   *State
	created map[string][]Created
	lastID  map[string]int
	removed map[string]bool
}

// Created returns what clients have added to a collection, oldest first.
func (c *Collections) Created(collection string) []Created { return c.created[collection] }

// Create adds a member, and returns its id: a number greater than after, and than any given before.
func (c *Collections) Create(collection string, after int, properties map[string]any) (string, error) {
	if len(c.created[collection]) >= MaxCreated {
		return "", ErrLimit
	}
	put(&c.lastID, collection, max(after, c.lastID[collection])+1)
	id := strconv.Itoa(c.lastID[collection])
	put(&c.created, collection, append(c.created[collection], Created{ID: id, Properties: properties}))
	c.state.touch()
	return id, nil
}

// Replace gives other properties to a member that Create added.
func (c *Collections) Replace(collection, id string, properties map[string]any) {
	for i, member := range c.created[collection] {
		if member.ID == id {
			c.created[collection][i].Properties = properties
		}
	}
	c.state.touch()
}

// Delete removes a member that Create added.
func (c *Collections) Delete(collection, id string) {
	kept := slices.DeleteFunc(c.created[collection], func(member Created) bool { return member.ID == id })
	put(&c.created, collection, kept)
	c.state.touch()
}

// Remove marks as gone a resource that the BMC came with.
func (c *Collections) Remove(resource string) {
	put(&c.removed, resource, true)
	c.state.touch()
}

// Removed reports whether Remove was called for a resource.
func (c *Collections) Removed(resource string) bool { return c.removed[resource] }
