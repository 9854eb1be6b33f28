package service

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// edit is one PATCH, or the POST that creates a resource, being checked.
type edit struct {
	call   *call
	fields fields
	// commits change the machine, once every value has been accepted.
	commits []commit
	// checks are about several values at once, or about the machine's state.
	checks []func() *message
	// location, if a commit sets it, makes the reply a 202 that points there.
	location string

	accepted []string
	// skipped are about unknown or read-only properties, which leave the others
	// to be written. An invalid value stops the whole request.
	skipped, invalid []*message
}

type commit struct {
	fields fields
	apply  func()
}

// offer makes some properties writable. It calls apply if any of them is written.
func (e *edit) offer(writable fields, apply func()) {
	maps.Copy(e.fields, writable)
	e.commits = append(e.commits, commit{writable, apply})
}

func (e *edit) check(check func() *message) { e.checks = append(e.checks, check) }

func (e *edit) writes(path string) bool { return slices.Contains(e.accepted, path) }

// read walks the request's object beside the resource's current one.
func (e *edit) read(prefix string, request, current document.Object) {
	for _, name := range slices.Sorted(maps.Keys(request)) {
		path, value := prefix+name, request[name]
		inner, isObject := value.(document.Object)
		_, exists := current[name]
		switch read := e.fields[path]; {
		case prefix == "" && strings.Contains(name, "/"):
			// It would pass for a nested property, unseen by faults and the journal's op.
			e.skipped = append(e.skipped, propertyUnknown(path))
		case read != nil:
			if problem := read(value); problem != nil {
				e.invalid = append(e.invalid, problem.inProperty(e.call.model().show(name, value), path))
			} else {
				e.accepted = append(e.accepted, path)
			}
		case strings.Contains(name, "@"):
		case isObject && e.hasFieldsBelow(path):
			e.read(path+"/", inner, document.Get[document.Object](current, name))
		case e.hasFieldsBelow(path):
			e.invalid = append(e.invalid, wrongType("an object").inProperty(e.call.model().show(name, value), path))
		case exists:
			e.skipped = append(e.skipped, propertyNotWritable(path))
		default:
			e.skipped = append(e.skipped, propertyUnknown(path))
		}
	}
}

func (e *edit) hasFieldsBelow(path string) bool {
	for known := range e.fields {
		if strings.HasPrefix(known, path+"/") {
			return true
		}
	}
	return false
}

// problems returns why the request must be refused as a whole, if it must.
func (e *edit) problems() []*message {
	if len(e.invalid) > 0 || len(e.accepted) == 0 && len(e.skipped) > 0 {
		return capped(slices.Concat(e.invalid, e.skipped))
	}
	if len(e.accepted) == 0 {
		return []*message{noOperation()}
	}
	for _, check := range e.checks {
		if problem := check(); problem != nil {
			return []*message{problem}
		}
	}
	return nil
}

func (c *call) patch() *Response {
	e := &edit{call: c, fields: fields{}}
	for _, offer := range c.resource.edits {
		offer(c, e)
	}
	e.read("", c.Body, c.render().body)
	if problems := e.problems(); len(problems) > 0 {
		return c.refuse(problems...)
	}
	for _, commit := range e.commits {
		if slices.ContainsFunc(e.accepted, func(path string) bool { return commit.fields[path] != nil }) {
			commit.apply()
		}
	}
	reply := c.replyWithNotes(http.StatusOK, capped(e.skipped)...)
	if e.location != "" {
		reply.Status, reply.location = http.StatusAccepted, e.location
	}
	return reply
}

// properties reads the body of a POST that creates a resource, and returns all
// that is wrong with it. Properties that it does not know are passed over.
func (c *call) properties(known fields, required ...string) []*message {
	e := &edit{call: c, fields: known}
	for _, name := range required {
		if c.Body[name] == nil {
			e.invalid = append(e.invalid, propertyMissing(name))
		}
	}
	given := maps.Clone(c.Body)
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
	e.read("", given, nil)
	return capped(e.invalid)
}
