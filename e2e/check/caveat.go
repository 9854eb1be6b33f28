package check

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// Caveat points out a pass that a misspelt name would have got too, or returns nothing.
func (q Question) Caveat(h *history.History) string {
	countsOnAbsence := q.Negated || q.Count != nil && q.Count.Min == 0
	switch {
	case q.Object != nil || q.Objects != nil:
		return q.objectCaveat(h)
	case q.Request != nil && countsOnAbsence:
		return q.requestCaveat(h)
	case q.API != nil && countsOnAbsence:
		return q.callCaveat(h)
	case q.Negated && len(q.Names()) > 0:
		return q.loneBMCCaveat(h)
	case q.Negated:
		for _, item := range q.Sequence {
			if caveat := q.about(item).Caveat(h); caveat != "" {
				return caveat
			}
		}
		return ""
	default:
		return ""
	}
}

// loneBMCCaveat points out a never over several BMCs that one of them alone would have broken. It reads as if it meant any of them.
func (q Question) loneBMCCaveat(h *history.History) string {
	selected := q.Scenario.SelectBMCs(q.Names(), nil)
	match, current := scenario.Expand(q.Match, q.BMCs), map[string]bool{}
	since, until := q.since().States, q.Start.Time.Add(q.For)
	for i, state := range h.Fleet.States {
		if len(selected) < 2 || state.Time.After(until) {
			break
		}
		// What matched before the mark counts only if it still did then.
		if slices.Contains(selected, state.BMC) {
			current[state.BMC] = mismatch(match, q.viewOf(state), nil) == "" || i >= since && current[state.BMC]
		}
	}
	if i := slices.IndexFunc(selected, func(bmc string) bool { return current[bmc] }); i >= 0 {
		return fmt.Sprintf("BMC %s did match; over several BMCs, never means never all at once. Use each to say it of every one", selected[i])
	}
	return ""
}

func (q Question) objectCaveat(h *history.History) string {
	concerns := func(change history.Change) bool {
		if q.Object != nil {
			return isVersionOf(change, *q.Object)
		}
		return change.Object.GetKind() == q.Objects.Name && q.Selector.Matches(labels.Set(change.Object.GetLabels()))
	}
	ever := func(test func(history.Change) bool) bool {
		return slices.ContainsFunc(h.Changes, func(change history.Change) bool { return concerns(change) && test(change) })
	}
	for _, reason := range q.reasons() {
		if !slices.Contains(knownReasons, reason) && !slices.ContainsFunc(h.Changes, func(change history.Change) bool {
			return slices.Contains(reasonsIn(change.Object.Object), reason)
		}) {
			return fmt.Sprintf("the API has no reason %s, and no object ever had it; is it right?", reason)
		}
	}
	existed := slices.ContainsFunc(h.Changes, concerns)
	switch {
	case !existed && q.Object != nil:
		return neverExisted(*q.Object)
	case !existed && !q.Selector.Empty():
		return fmt.Sprintf("no %s ever fitted the selector; is it right?", q.Objects.Name)
	case !existed:
		return ""
	case q.Condition != nil && !ever(func(change history.Change) bool { return FindCondition(change.Object, q.Condition.Type) != nil }):
		return fmt.Sprintf("there never was a condition %s; is its type right?", q.Condition.Type)
	case q.Program != nil && !ever(q.evaluatesOn):
		return "expr failed on every version, so it could never be true"
	}
	return cmp.Or(q.keyCaveat(h, "labels"), q.keyCaveat(h, "annotations"))
}

// keyCaveat points out a key of the labels or annotations in a match that is almost one that an object had.
func (q Question) keyCaveat(h *history.History, field string) string {
	keysOf := func(object map[string]any) []string {
		metadata, _ := object["metadata"].(map[string]any)
		values, _ := metadata[field].(map[string]any)
		return keysIn(values)
	}
	wanted := keysOf(q.Match)
	if len(wanted) == 0 {
		return ""
	}
	known := map[string]bool{}
	for _, change := range h.Changes {
		for _, key := range keysOf(change.Object.Object) {
			known[key] = true
		}
	}
	if key, meant := nearMiss(wanted, slices.Sorted(maps.Keys(known))); key != "" {
		return fmt.Sprintf("no object had the key %s in its %s; did you mean %s?", key, field, meant)
	}
	return ""
}

func neverExisted(ref scenario.ObjectRef) string {
	return ref.String() + " never existed; is its name right?"
}

func (q Question) evaluatesOn(change history.Change) bool {
	_, _, err := q.Program.Eval(map[string]any{"object": change.Object.Object})
	return err == nil
}

var comparedReason = regexp.MustCompile(`\.reason\s*[=!]=\s*['"](\w+)['"]`)

// reasons returns those that the assertion's tests name.
func (q Question) reasons() []string {
	reasons := reasonsIn(q.Match)
	if q.Condition != nil && q.Condition.Reason != "" {
		reasons = append(reasons, q.Condition.Reason)
	}
	for _, match := range comparedReason.FindAllStringSubmatch(q.Expr, -1) {
		reasons = append(reasons, match[1])
	}
	return reasons
}

// reasonsIn returns the values of the fields called reason, at any depth.
func reasonsIn(value any) (reasons []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			reasons = append(reasons, reasonsIn(item)...)
		}
	case map[string]any:
		if reason, isText := value["reason"].(string); isText {
			reasons = append(reasons, reason)
		}
		for _, item := range value {
			reasons = append(reasons, reasonsIn(item)...)
		}
	}
	return reasons
}

func (q Question) requestCaveat(h *history.History) string {
	for _, path := range q.Request.Unserved {
		if !slices.ContainsFunc(h.Fleet.Requests, journal.Filter{Paths: []string{path}}.Matches) {
			return fmt.Sprintf("none of the BMCs has the path %s, and nothing asked for it; is it right?", path)
		}
	}
	return cmp.Or(statusCaveat(q.Request.Status), methodCaveat(q.Request.Op, q.Request.Method), bodyCaveat(q.Request.Body, h.Fleet.Requests))
}

// methodCaveat points out ops that all write beside methods that all read.
func methodCaveat(ops []journal.Op, methods []string) string {
	mayRead := len(ops) == 0 || slices.ContainsFunc(ops, func(op journal.Op) bool { return !op.Is(journal.Write) })
	mayWrite := len(methods) == 0 || slices.ContainsFunc(methods, func(method string) bool { return method != http.MethodGet && method != http.MethodHead })
	if mayRead || mayWrite {
		return ""
	}
	return fmt.Sprintf("a %s is never a %s, so no request could match", methods[0], ops[0])
}

// statusCaveat lets 0 pass, which stands for no answer.
func statusCaveat(statuses []int) string {
	for _, status := range statuses {
		if status != 0 && http.StatusText(status) == "" {
			return fmt.Sprintf("HTTP has no status %d; is it right?", status)
		}
	}
	return ""
}

func (q Question) callCaveat(h *history.History) string {
	filter := q.API.Calls(nil)
	for i, ref := range q.API.Object {
		if len(q.API.Kind) > 0 && !slices.Contains(q.API.Kind, ref.Kind) {
			return ref.String() + " is of none of those kinds, so no call could match it"
		}
		if !slices.ContainsFunc(h.Changes, func(change history.Change) bool { return isVersionOf(change, ref) }) &&
			!slices.ContainsFunc(h.Calls, history.CallFilter{Objects: filter.Objects[i : i+1]}.Matches) {
			return neverExisted(ref)
		}
	}
	for _, selector := range filter.Selectors {
		if selector != "" && !slices.ContainsFunc(h.Calls, history.CallFilter{Selectors: []string{selector}}.Matches) {
			return fmt.Sprintf("no call ever had the selector %s; is it right?", selector)
		}
	}
	return statusCaveat(q.API.Status)
}
