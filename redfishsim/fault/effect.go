package fault

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Effect is what a rule does to a request. Set exactly one. Headers and Truncate
// may also go with Status or Merge, and Then with any.
type Effect struct {
	// Status answers in the BMC's place, with Body or else a Redfish error.
	Status int    `yaml:"status,omitempty"`
	Body   string `yaml:"body,omitempty"`
	// Applied has the request carried out before it is answered with Status.
	Applied bool `yaml:"applied,omitempty"`
	// Delay waits, then carries the request out.
	Delay time.Duration `yaml:"delay,omitempty"`
	// Drop resets the connection.
	Drop bool `yaml:"drop,omitempty"`
	// Hold waits until the rule is cleared, then carries the request out.
	Hold bool `yaml:"hold,omitempty"`
	// HoldReply carries the request out, then waits until the rule is cleared.
	HoldReply bool `yaml:"holdReply,omitempty"`
	// LoseReply carries the request out, then resets the connection.
	LoseReply bool `yaml:"loseReply,omitempty"`
	// Merge alters the JSON reply: objects merge, and null removes.
	Merge map[string]any `yaml:"merge,omitempty"`
	// Headers are set on the reply.
	Headers map[string]string `yaml:"headers,omitempty"`
	// Truncate cuts the reply's body off, and closes the connection.
	Truncate bool `yaml:"truncate,omitempty"`
	// Then changes the state once the request has been carried out and accepted.
	// If Status or Drop keeps it from being carried out, it does so in its place.
	Then *Change `yaml:"then,omitempty"`
}

// Validate reports anything but exactly one effect with a sensible value.
func (e Effect) Validate() error {
	switch names := e.names(); {
	case e.Body != "" && e.Status == 0:
		return errors.New("body needs a status")
	case e.Applied && e.Status == 0:
		return errors.New("applied needs a status")
	case len(names) == 0 && e.Then == nil:
		return errors.New("no effect: give one of status, delay, drop, hold, holdReply, loseReply, merge, headers, truncate, then")
	case len(names) > 1:
		return fmt.Errorf("more than one effect (%s): give each a fault of its own", strings.Join(names, ", "))
	case e.Status != 0 && (e.Status < 200 || e.Status > 599):
		return fmt.Errorf("status %d is not between 200 and 599", e.Status)
	case e.Delay < 0:
		return fmt.Errorf("delay %s is negative", e.Delay)
	}
	if _, err := json.Marshal(e.Merge); err != nil {
		return fmt.Errorf("merge cannot be written as JSON: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		if !headerName.MatchString(name) || strings.ContainsFunc(e.Headers[name], unicode.IsControl) {
			return fmt.Errorf("headers: %q is no header's name, or its value has a control character", name)
		}
	}
	return e.Then.validate()
}

var headerName = regexp.MustCompile(`^[\w!#$%&'*+.^|~-]+$`)

func (e Effect) names() []string {
	var names []string
	replies := e.Status != 0 || len(e.Merge) > 0
	for _, effect := range []struct {
		name string
		set  bool
	}{
		{"status", e.Status != 0},
		{"delay", e.Delay != 0},
		{"drop", e.Drop},
		{"hold", e.Hold},
		{"holdReply", e.HoldReply},
		{"loseReply", e.LoseReply},
		{"merge", len(e.Merge) > 0},
		{"headers", len(e.Headers) > 0 && !replies},
		{"truncate", e.Truncate && !replies && len(e.Headers) == 0},
	} {
		if effect.set {
			names = append(names, effect.name)
		}
	}
	return names
}

// suitsConnection reports whether the effect makes sense without a request.
func (e Effect) suitsConnection() bool { return (e.Delay > 0 || e.Drop || e.Hold) && e.Then == nil }

// Stacks reports whether the effect leaves the request to other rules too: it only delays it, or only changes the state.
func (e Effect) Stacks() bool { return e.Delay > 0 || e.Then != nil && len(e.names()) == 0 }
