package explore

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// plan is a world, and what is done in it.
type plan struct {
	world world
	seed  int64
	moves []move
}

// move is one step that acts, with what was waited for before it.
type move struct {
	// id tells the moves of a plan apart while it shrinks.
	id int
	// action names its kind, and bmc the machine that it is about, if it is about one.
	action, bmc string
	waits       []wait
	// step is its YAML, as an item of a scenario's steps without the dash.
	step string
	// object is the Kind/name or Kind/namespace/name that it writes, if it writes one.
	object string
	// sets is the fault that it puts in place, and clears the name of one that it takes away.
	sets   *fault
	clears string
	// must is what the operator has to make of the spec that it writes.
	must promise
	// made is when it was carried out.
	made time.Time
	// enabled means that the machine's BMC object was Enabled when the move was made.
	enabled bool
}

// name is what `since` calls the move's step.
func (m move) name() string {
	if m.sets != nil {
		return m.sets.name
	}
	return m.action + "-" + strconv.Itoa(m.id)
}

// fault is what a plan needs to know of a fault.
type fault struct {
	name string
	// subject is true once the fault has fired, if it counts from the fault's step. A watch has none.
	subject string
	// holds means that the sender is kept waiting, and stopsStarts that an instance could not start under it.
	holds, stopsStarts bool
}

func clearStep(f *fault) string { return "clear: " + f.name }

// wait is an `eventually`: that an object passes a test, or else that a fault has fired.
type wait struct {
	object, test string
	fault        *fault
}

func (w wait) step() string {
	if w.fault != nil {
		return fmt.Sprintf("eventually: {%s, since: %s}", w.fault.subject, w.fault.name)
	}
	return fmt.Sprintf("eventually: {object: %s, %s}", w.object, w.test)
}

// has reports whether one of the moves is of one of the kinds of action.
func has(moves []move, actions ...string) bool {
	return slices.ContainsFunc(moves, func(m move) bool { return slices.Contains(actions, m.action) })
}

// activeFaults returns those that the moves have set, and not cleared.
func activeFaults(moves []move) (active []*fault) {
	for _, m := range moves {
		if active = slices.DeleteFunc(active, func(f *fault) bool { return f.name == m.clears }); m.sets != nil {
			active = append(active, m.sets)
		}
	}
	return active
}

var plainScalar = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)

// scalar writes a text as YAML.
func scalar(text string) string {
	if plainScalar.MatchString(text) && !slices.Contains([]string{"null", "true", "false"}, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text)
}
