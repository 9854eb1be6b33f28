package scenario

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// BMCState is what the bmc subject matches on.
type BMCState struct {
	Power       string                  `json:"power"`
	BIOS        map[string]any          `json:"bios"`
	PendingBIOS map[string]any          `json:"pendingBios"`
	Accounts    map[string]AccountState `json:"accounts"`
	Sessions    int                     `json:"sessions"`
	// BootedFrom is empty unless the host has booted and still runs.
	BootedFrom      string       `json:"bootedFrom,omitempty"`
	BIOSVersion     string       `json:"biosVersion"`
	FirmwareVersion string       `json:"firmwareVersion"`
	Updates         UpdateCounts `json:"updates"`
}

// UpdateCounts says how many of the images that a BMC has taken are in each phase.
type UpdateCounts struct {
	Writing   int `json:"writing"`
	Staged    int `json:"staged"`
	Installed int `json:"installed"`
	Failed    int `json:"failed"`
}

// AccountState is an account in a [BMCState].
type AccountState struct {
	Role    string `json:"role"`
	Enabled bool   `json:"enabled"`
}

var (
	objectTests = []string{"match", "condition", "expr", "exists"}
	// subjectKeys are the keys that each subject takes.
	subjectKeys = map[string][]string{
		"object":  objectTests,
		"objects": {"match", "condition", "expr", "exists", "selector", "all", "any", "count"},
		"request": {"count"},
		"api":     {"count"},
		"bmc":     {"match", "system"},
		"log":     {"count"},
	}
	bootSources = []string{string(machine.Disk), string(machine.Network), string(machine.Removable), string(machine.Setup)}
	apiVerbs    = []string{"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"}
	methods     = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}
)

func (l *linter) lintAssertion(a *Assertion, verb string) {
	if verb == "eventually" {
		l.forbid(a.Position, "in eventually; use within", "for")
		if !a.Has("within") {
			a.Within = l.scenario.defaultWithin()
		}
	} else {
		l.forbid(a.Position, "in "+verb+"; use for", "within")
	}
	if name, known := l.stepNames[a.Since]; known {
		a.Since = name.latest
	} else if a.Has("since") {
		l.checkChoice(a.LineOf("since"), "earlier step", a.Since, slices.Collect(maps.Keys(l.stepNames))...)
	}

	subject := l.exactlyOne(a.Position, verb, "object", "objects", "request", "api", "bmc", "sequence", "log", "settled")
	if subject == "" {
		return
	}
	others := slices.DeleteFunc(append([]string{"system"}, subjectKeys["objects"]...), func(key string) bool { return slices.Contains(subjectKeys[subject], key) })
	l.forbid(a.Position, "beside "+subject, others...)
	switch {
	case a.Object != nil:
		if !slices.ContainsFunc(objectTests, a.Has) {
			l.file.Problemf(a.Line, "object needs a test: %s", strings.Join(objectTests, ", "))
		}
		if l.resolveObject(a.LineOf(subject), a.Object) {
			l.lintObjectTests(a, a.Object.Kind)
		}
	case a.Objects != nil:
		l.lintObjects(a)
	case a.Request != nil:
		l.lintRequestFilter(a.Request)
	case a.API != nil:
		l.lintCallFilter(a.API)
	case subject == "bmc":
		l.lintBMCSubject(a)
	case a.Log != nil:
		l.lintLog(a.Log)
	case subject == "settled":
		l.lintSettled(a, verb)
	default:
		l.lintSequence(a)
	}
	if a.Count == nil && (a.Request != nil || a.API != nil || a.Log != nil) {
		a.Count = &Count{Min: 1}
	}
}

func (l *linter) lintSequence(a *Assertion) {
	if len(a.Sequence) == 1 {
		l.file.Problemf(a.LineOf("sequence"), "a sequence needs at least two items")
	}
	for _, item := range a.Sequence {
		l.exactlyOne(item.Position, "an item of a sequence", "request", "api")
		if item.Request != nil {
			l.lintRequestFilter(item.Request)
		} else if item.API != nil {
			l.lintCallFilter(item.API)
		}
	}
}

func (l *linter) lintSettled(a *Assertion, verb string) {
	l.forbid(a.Position, "beside settled, which is about the present", "since")
	switch {
	case verb != "eventually":
		l.file.Problemf(a.LineOf("settled"), "settled is a subject of eventually only")
	case !a.Misfit("settled") && (a.Settled <= 0 || a.Settled >= a.Within):
		l.file.Problemf(a.LineOf("settled"), "settled is how long nothing may be written; it must be above 0s, and below within (%s)", a.Within)
	}
}

func (l *linter) lintLog(filter *LogFilter) {
	l.scenario.ReadsLogs = true
	l.checkSenders(filter.LineOf("from"), filter.From)
	if l.require(filter.Position, "log", "contains") && (filter.Contains == "" || strings.Contains(filter.Contains, "\n")) {
		l.file.Problemf(filter.LineOf("contains"), "contains needs some text, on one line")
	}
}

func (l *linter) lintBMCSubject(a *Assertion) {
	state := shapeOfType(reflect.TypeFor[BMCState]())
	state.fields["power"] = &shape{form: formText, choices: powerStates}
	state.fields["bootedFrom"] = &shape{form: formText, choices: bootSources}
	a.Match = l.convertMap(a.RawMatch, a.LineOf("match"), "match", state, false)

	entries := l.checkHosts(a.Position, a.BMCs, a.System)
	a.BMC, a.BMCs = oneOrMany(a.BMCs)
	for _, key := range []string{"bios", "pendingBios"} {
		for name, value := range yamlfile.Pairs(yamlfile.Lookup(a.RawMatch, key)) {
			if !yamlfile.IsNull(value) && !placeholder.MatchString(value.Value) {
				l.checkBIOS(name.Line, entries, map[string]string{name.Value: value.Value})
			}
		}
	}
}

func (l *linter) lintObjects(a *Assertion) {
	if key := l.exactlyOne(a.Position, "objects", "all", "any", "count"); (key == "all" || key == "any") && !a.All && !a.Any {
		l.file.Problemf(a.LineOf(key), "%s takes only true; for none, write count: 0", key)
	}
	var err error
	if a.Selector, err = labels.Parse(a.RawSelector); err != nil {
		l.file.Problemf(a.LineOf("selector"), "selector: %s", err)
	}
	if a.Exists != nil && !*a.Exists {
		l.file.Problemf(a.LineOf("exists"), "no object that is listed can be absent; write count: 0")
	}
	if l.resolveKind(a.LineOf("objects"), a.Objects) {
		l.lintObjectTests(a, *a.Objects)
	}
}

// watch has the objects of a kind recorded.
func (l *linter) watch(kind Kind) {
	if !slices.Contains(l.scenario.Watched, kind) {
		l.scenario.Watched = append(l.scenario.Watched, kind)
	}
}

func (l *linter) lintObjectTests(a *Assertion, kind Kind) {
	l.watch(kind)
	if a.Has("match") {
		a.Match = l.convertMap(a.RawMatch, a.LineOf("match"), "match", l.catalog.shapeOf(kind.GroupVersionKind()), false)
	}
	if c := a.Condition; c != nil {
		if c.Type == "" {
			l.file.Problemf(a.LineOf("condition"), "condition needs a type")
		}
		if c.Status == "true" || c.Status == "false" {
			c.Status = strings.ToUpper(c.Status[:1]) + c.Status[1:]
		}
		if c.Status != "" {
			l.checkChoice(a.LineOf("condition"), "status", c.Status, "True", "False", "Unknown")
		}
	}
	if a.Has("expr") {
		a.ExprFields = fieldsOf(a.Expr)
		a.Program = l.compile("expr", a.Expr, a.LineOf("expr"), l.catalog.shapeOf(kind.GroupVersionKind()))
	}
	if a.Exists != nil && !*a.Exists {
		l.forbid(a.Position, "for an object that does not exist", "match", "condition", "expr")
	}
}

func opNames() []string {
	var names []string
	for _, op := range journal.Ops() {
		names = append(names, string(op))
	}
	return names
}

func (l *linter) lintRequestFilter(filter *RequestFilter) {
	l.checkSenders(filter.LineOf("from"), filter.From)
	known := true
	for _, name := range filter.BMC {
		known = l.checkBMC(filter.LineOf("bmc"), name) && known
	}
	for _, network := range filter.Network {
		known = l.checkChoice(filter.LineOf("network"), "network", network, l.scenario.Networks()...) && known
	}
	fixed := filter.Network
	if l.rezones {
		fixed, filter.Networks = nil, filter.Network
	}
	if known && len(filter.BMC)+len(fixed) > 0 {
		if filter.BMCs = l.scenario.SelectBMCs(filter.BMC, fixed); filter.BMCs == nil {
			l.file.Problemf(filter.LineOf("network"), "none of these BMCs is on that network, so nothing could match")
		}
	}
	if filter.Has("body") {
		filter.Body = l.convertMap(filter.RawBody, filter.LineOf("body"), "body", nil, false)
	}
	for _, op := range filter.Op {
		l.checkChoice(filter.LineOf("op"), "op", string(op), opNames()...)
	}
	for _, method := range filter.Method {
		l.checkChoice(filter.LineOf("method"), "method", method, methods...)
	}
	serviceTree := "/redfish"
	for _, path := range filter.Path {
		start, _, _ := strings.Cut(path, "*")
		switch {
		case l.isServed(path, filter.BMCs): // a capture may have files outside the tree
		case strings.HasPrefix(start, serviceTree) || strings.HasPrefix(serviceTree, start):
			filter.Unserved = append(filter.Unserved, path)
		default:
			l.file.Problemf(filter.LineOf("path"), "path %q could match nothing; start it with /redfish or *", path)
		}
	}
}

// isServed reports whether one of some BMCs, or of all if there are none, has a resource at a path.
func (l *linter) isServed(path string, bmcs []string) bool {
	return slices.ContainsFunc(l.scenario.Fleet, func(entry FleetEntry) bool {
		selected := bmcs == nil || slices.ContainsFunc(entry.BMCNames(), func(name string) bool { return slices.Contains(bmcs, name) })
		return selected && l.specs.Serves(entry.Spec(entry.Name), path)
	})
}

func (l *linter) lintCallFilter(filter *CallFilter) {
	l.checkSenders(filter.LineOf("from"), filter.From)
	for _, verb := range filter.Verb {
		l.checkChoice(filter.LineOf("verb"), "verb", verb, apiVerbs...)
	}
	for _, subresource := range filter.Subresource {
		if subresource != "" {
			l.checkChoice(filter.LineOf("subresource"), "subresource", subresource, "status", "scale")
		}
	}
	for i := range filter.Kind {
		l.resolveKind(filter.LineOf("kind"), &filter.Kind[i])
	}
	l.resolveObjects(filter.LineOf("object"), filter.Object)
	for i, text := range filter.Selector {
		if selector, err := labels.Parse(text); err != nil {
			l.file.Problemf(filter.LineOf("selector"), "selector: %s", err)
		} else {
			filter.Selector[i] = selector.String()
		}
	}
}
