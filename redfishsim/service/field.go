package service

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// Limits on the values that a client can store.
const (
	maxTextLength = 1024
	maxListLength = 256
)

// field checks one value from a request and, if it is good, keeps it in a draft.
// Nothing reaches the machine until every value has been checked.
type field func(value any) *flaw

// fields maps the paths of properties, such as "Boot/BootOrder", to their fields.
type fields map[string]field

func textField(into *string) field {
	return func(value any) *flaw {
		text, ok := value.(string)
		if !ok {
			return wrongType("a string")
		}
		if len(text) > maxTextLength {
			return badFormat(fmt.Sprintf("it is longer than %d bytes", maxTextLength))
		}
		*into = text
		return nil
	}
}

func boolField(into *bool) field {
	return func(value any) *flaw {
		flag, ok := value.(bool)
		if !ok {
			return wrongType("true or false")
		}
		*into = flag
		return nil
	}
}

func intField(into *int, least, most int) field {
	return func(value any) *flaw {
		number, ok := document.Integer(value)
		if !ok {
			return wrongType("an integer")
		}
		if number < int64(least) || number > int64(most) {
			return outOfRange(fmt.Sprintf("it must be from %d to %d", least, most))
		}
		*into = int(number)
		return nil
	}
}

// durationField takes a whole number of units, from shortest to a day.
func durationField(into *time.Duration, unit, shortest time.Duration) field {
	var count int
	return intField(&count, int((shortest+unit-1)/unit), int(24*time.Hour/unit)).then(func() *flaw {
		*into = time.Duration(count) * unit
		return nil
	})
}

func choiceField[T ~string](into *T, choices ...string) field {
	var text string
	return textField(&text).then(func() *flaw {
		if !slices.Contains(choices, text) {
			return notInList(choices)
		}
		*into = T(text)
		return nil
	})
}

// listField edits a list of strings as Redfish has it: null removes an item, an
// empty object keeps it, and a shorter list drops the rest.
func listField(list *[]string) field {
	return func(value any) *flaw {
		items, ok := value.([]any)
		if !ok || len(items) > maxListLength {
			return wrongType(fmt.Sprintf("an array of at most %d strings", maxListLength))
		}
		edited := []string{}
		for i, item := range items {
			var text string
			switch object, isObject := item.(document.Object); {
			case isObject && len(object) == 0 && i < len(*list):
				edited = append(edited, (*list)[i])
			case item == nil, isObject && len(object) == 0:
			case textField(&text)(item) == nil:
				edited = append(edited, text)
			default:
				return wrongType("an array of strings")
			}
		}
		*list = edited
		return nil
	}
}

// ignoredField accepts a value that the simulator has no use for.
func ignoredField(any) *flaw { return nil }

// then runs check once f has accepted a value.
func (f field) then(check func() *flaw) field {
	return func(value any) *flaw {
		if problem := f(value); problem != nil {
			return problem
		}
		return check()
	}
}

// parameters reads the parameters of an action, and returns all that is wrong
// with them.
func (c *call) parameters(action string, known fields, required ...string) []*message {
	var problems []*message
	for _, name := range required {
		if c.Body[name] == nil {
			problems = append(problems, parameterMissing(action, name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Body)) {
		switch value, read := c.Body[name], known[name]; {
		case value == nil, name == "Oem", strings.Contains(name, "@"):
		case read == nil:
			problems = append(problems, parameterUnknown(action, name))
		default:
			if problem := read(value); problem != nil {
				problems = append(problems, problem.inParameter(c.model().show(name, value), name, action))
			}
		}
	}
	return capped(problems)
}

// capped keeps a huge request from causing a huger reply.
func capped(messages []*message) []*message {
	const most = 64
	return messages[:min(len(messages), most)]
}

// allowedValues returns what an action says that a parameter can be, in its own
// annotation or in its ActionInfo, or else fallback.
func (m *Model) allowedValues(owner *resource, action, parameter string, fallback []string) []string {
	definition := document.Get[document.Object](owner.body, "Actions", "#"+action)
	values := document.Items[string](definition, parameter+"@Redfish.AllowableValues")
	info := m.tree.At(document.Text(definition, "@Redfish.ActionInfo"))
	for _, described := range document.Items[document.Object](info, "Parameters") {
		if len(values) == 0 && document.Text(described, "Name") == parameter {
			values = document.Items[string](described, "AllowableValues")
		}
	}
	return orElse(values, fallback)
}

func orElse(values, fallback []string) []string {
	if len(values) == 0 {
		return fallback
	}
	return values
}

func textOr(body document.Object, fallback string, path ...string) string {
	return cmp.Or(document.Text(body, path...), fallback)
}

func toStrings[T ~string](values []T) []string {
	return idsOf(values, func(value T) string { return string(value) })
}
