package service

import (
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// openCollection is a collection that clients add to and delete from. Unlike one that
// [Model.bindCollection] binds, it keeps the members that the model came with.
type openCollection struct {
	*resource
	// original are the members that the model came with, and member stands for the others.
	original []*resource
	member   *resource
	// highestID is the greatest number among the ids of the original members.
	highestID int
}

// bindOpenCollection serves the members that clients create as copies of template, and lets any member be deleted.
func (m *Model) bindOpenCollection(collection *resource, template document.Object) *openCollection {
	o := &openCollection{resource: collection, highestID: m.highestID(collection.body)}
	o.member = m.bindMembers(o.uri, func(c *call) []string {
		return idsOf(c.state.Collections.Created(o.uri), func(member machine.Created) string { return member.ID })
	})
	o.member.body = template
	o.member.addView(func(c *call, body document.Object) {
		for _, member := range c.state.Collections.Created(o.uri) {
			if member.ID == c.id {
				maps.Copy(body, document.Merge(nil, member.Properties))
			}
		}
	})
	for _, body := range m.tree.Members(collection.body) {
		if document.Type(body) == document.Type(template) {
			o.original = append(o.original, m.at(body))
		}
	}
	for _, r := range append([]*resource{o.member}, o.original...) {
		r.claim(o.system)
		r.op, r.writer, r.remove = o.op, o.writer, o.delete
	}
	o.addView(func(c *call, body document.Object) { c.updateLinks(body, "Members", o.created(c)) })
	return o
}

func (m *Model) highestID(collection document.Object) (highest int) {
	for _, item := range m.tree.Links(collection) {
		member, _ := item.(document.Object)
		if id, err := strconv.ParseUint(path.Base(document.URI(member)), 10, 48); err == nil {
			highest = max(highest, int(id))
		}
	}
	return highest
}

// created returns the URIs of the members that clients have added.
func (o *openCollection) created(c *call) []string {
	return idsOf(c.state.Collections.Created(o.uri), func(member machine.Created) string {
		return document.Child(o.uri, member.ID)
	})
}

// create answers a POST whose properties have been checked.
func (o *openCollection) create(c *call, properties document.Object) *Response {
	id, err := c.state.Collections.Create(o.uri, o.highestID, properties)
	if err != nil {
		return c.refuse(limitReached(machine.MaxCreated))
	}
	c.state.Logs.Record(o.system, machine.ResourceCreated, document.Child(o.uri, id))
	return c.created(o.member, id)
}

func (o *openCollection) delete(c *call) *Response {
	if c.resource == o.member {
		c.state.Collections.Delete(o.uri, c.id)
	} else {
		for _, part := range c.model().below(c.resource.uri) {
			c.state.Collections.Remove(part.uri)
		}
	}
	c.state.Logs.Record(o.system, machine.ResourceRemoved, c.uri())
	return noContent()
}

// updateLinks drops from a list the links to what clients have deleted, and adds links to some URIs.
func (c *call) updateLinks(holder document.Object, name string, added []string) {
	before := document.Get[[]any](holder, name)
	links := slices.DeleteFunc(slices.Clone(before), func(item any) bool {
		link, _ := item.(document.Object)
		r := c.model().resources[document.Key(document.URI(link))]
		return r != nil && c.state.Collections.Removed(r.uri)
	})
	if len(links) == len(before) && len(added) == 0 {
		return
	}
	for _, uri := range added {
		links = append(links, document.Link(uri))
	}
	setList(holder, name, links)
}

// setList replaces a list, and moves its count, if it has one, by as much. A capture's count may
// cover pages that were not captured.
func setList(holder document.Object, name string, items []any) {
	if count, ok := document.Integer(holder[name+"@odata.count"]); ok {
		holder[name+"@odata.count"] = max(0, int(count)-len(document.Get[[]any](holder, name))) + len(items)
	}
	holder[name] = append([]any{}, items...)
}

// linkField takes a reference to a resource.
func linkField(into *string) field {
	return func(value any) *flaw {
		link, _ := value.(document.Object)
		if textField(into)(link["@odata.id"]) != nil {
			return wrongType("an object with an @odata.id")
		}
		return nil
	}
}

// linksField takes an array of references to resources.
func linksField(into *[]string) field {
	return func(value any) *flaw {
		items, ok := value.([]any)
		if !ok || len(items) > maxListLength {
			return wrongType("an array of at most " + strconv.Itoa(maxListLength) + " links")
		}
		*into = make([]string, len(items))
		for i, item := range items {
			if linkField(&(*into)[i])(item) != nil {
				return wrongType("an array of objects with an @odata.id")
			}
		}
		return nil
	}
}
