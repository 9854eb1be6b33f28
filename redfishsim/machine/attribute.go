package machine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// AttributeType is the type of a BIOS or manager attribute.
type AttributeType string

// The attribute types. A Password can be written, but never read.
const (
	Enumeration AttributeType = "Enumeration"
	String      AttributeType = "String"
	Integer     AttributeType = "Integer"
	Boolean     AttributeType = "Boolean"
	Password    AttributeType = "Password"
)

// The ways in which a value can be refused.
var (
	ErrUnknownAttribute = errors.New("unknown attribute")
	ErrReadOnly         = errors.New("read-only")
	ErrWrongType        = errors.New("wrong type")
	ErrNotInList        = errors.New("not an allowed value")
	ErrOutOfRange       = errors.New("out of range")
)

// Values maps attribute names to a string, an int64 or a bool each.
type Values = map[string]any

// Attribute is one entry of a registry.
type Attribute struct {
	Type AttributeType `yaml:"type"`
	// Default is the value that a machine starts with.
	Default any `yaml:"default"`
	// Values lists the choices of an Enumeration.
	Values []string `yaml:"values"`
	// DisplayNames gives some of Values another name for people to read.
	DisplayNames map[string]string `yaml:"displayNames"`
	// ByDisplayName has the BMC report those names. It accepts either form.
	ByDisplayName bool `yaml:"byDisplayName"`
	// Min and Max bound an Integer, or the length of a String or Password. A Max
	// below Min, or of -1 with no Min, is how firmware writes "no bound".
	Min      *int64 `yaml:"min"`
	Max      *int64 `yaml:"max"`
	ReadOnly bool   `yaml:"readOnly"`
	// Hidden and GrayOut are hints to user interfaces, and do not stop a write.
	Hidden  bool `yaml:"hidden"`
	GrayOut bool `yaml:"grayOut"`
	// Immediate attributes take effect without a reboot.
	Immediate bool `yaml:"immediate"`
	// Dependencies change it while other attributes have certain values. Of two that set one property, the later wins.
	Dependencies []Dependency `yaml:"dependencies"`
}

// Check returns value as a string, an int64 or a bool, if it suits a.
func (a Attribute) Check(value any) (any, error) {
	switch a.Type {
	case Integer:
		if number, ok := document.Integer(value); ok {
			return number, a.checkBounds("the value", number)
		}
	case Boolean:
		if flag, ok := value.(bool); ok {
			return flag, nil
		}
	case String, Password:
		if text, ok := value.(string); ok {
			return text, a.checkBounds("the length", int64(utf8.RuneCountInString(text)))
		}
	case Enumeration:
		text, ok := value.(string)
		if name, known := a.choice(text); ok && known {
			return a.reported(name), nil
		}
		if ok {
			choices := make([]string, len(a.Values))
			for i, name := range a.Values {
				choices[i] = a.reported(name)
			}
			return nil, fmt.Errorf("%q is %w: choose from %s", text, ErrNotInList, strings.Join(choices, ", "))
		}
	}
	return nil, fmt.Errorf("%w: it must be of type %s", ErrWrongType, a.Type)
}

// choice returns the name of the Enumeration value that text spells.
func (a Attribute) choice(text string) (string, bool) {
	if a.ByDisplayName {
		if i := slices.IndexFunc(a.Values, func(name string) bool { return a.reported(name) == text }); i >= 0 {
			return a.Values[i], true
		}
	}
	return text, slices.Contains(a.Values, text)
}

// reported returns the form in which the BMC shows the Enumeration value called name.
func (a Attribute) reported(name string) string {
	if a.ByDisplayName {
		return cmp.Or(a.DisplayNames[name], name)
	}
	return name
}

func (a Attribute) checkBounds(what string, n int64) error {
	if a.Min != nil && n < *a.Min {
		return fmt.Errorf("%w: %s must be at least %d", ErrOutOfRange, what, *a.Min)
	}
	if a.Max == nil || a.Min == nil && *a.Max == -1 || a.Min != nil && *a.Max < *a.Min {
		return nil
	}
	if n > *a.Max {
		return fmt.Errorf("%w: %s must be at most %d", ErrOutOfRange, what, *a.Max)
	}
	return nil
}

func (a Attribute) parse(text string) (any, error) {
	if number, err := strconv.ParseInt(text, 10, 64); err == nil && a.Type == Integer {
		return a.Check(number)
	}
	if flag, err := strconv.ParseBool(text); err == nil && a.Type == Boolean {
		return flag, nil
	}
	return a.Check(text)
}

// Registry describes a set of attributes. It is shared and never changed. A nil
// registry has no attributes.
type Registry struct {
	Attributes map[string]Attribute
	// Unlisted has the values that dependencies read and clients cannot.
	Unlisted Values
	// Staged has the values that are pending when a BIOS is first seen.
	Staged Values
}

func (r *Registry) all() map[string]Attribute {
	if r == nil {
		return nil
	}
	return r.Attributes
}

// Check returns value as it would be stored, if a client may write it. It
// leaves dependencies to [Settings.Check].
func (r *Registry) Check(name string, value any) (any, error) {
	attribute, ok := r.all()[name]
	switch {
	case !ok:
		return nil, ErrUnknownAttribute
	case attribute.ReadOnly:
		return nil, ErrReadOnly
	}
	return attribute.Check(value)
}

// Parse converts text to each attribute's type. It serves those who stand at
// the machine, and so accepts read-only attributes too.
func (r *Registry) Parse(texts map[string]string) (Values, error) {
	var values Values
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		attribute, ok := r.all()[name]
		if !ok {
			problems = append(problems, fmt.Errorf("%w %q: %s", ErrUnknownAttribute, name, r.choices()))
			continue
		}
		value, err := attribute.parse(texts[name])
		if err != nil {
			problems = append(problems, fmt.Errorf("attribute %s: %w", name, err))
		}
		put(&values, name, value)
	}
	return values, errors.Join(problems...)
}

func (r *Registry) choices() string {
	const most = 40 // A capture has hundreds.
	names := slices.Sorted(maps.Keys(r.all()))
	switch {
	case len(names) == 0:
		return "this BIOS has none"
	case len(names) > most:
		return fmt.Sprintf("choose from %s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return "choose from " + strings.Join(names, ", ")
}
