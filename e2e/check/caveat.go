package check

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/e2e/history"
)

// caveat points out a pass that a misspelt name would have got too, unless absence is the very claim.
func (q Question) caveat(h *history.History) string {
	if q.Object == nil && q.Objects == nil || q.Exists != nil && *q.Exists {
		return ""
	}
	concerns := func(change history.Change) bool {
		if q.Object != nil {
			return q.concernsObject(change)
		}
		return change.Object.GetKind() == q.Objects.Name && q.Selector.Matches(labels.Set(change.Object.GetLabels()))
	}
	ever := func(test func(history.Change) bool) bool {
		return slices.ContainsFunc(h.Changes, func(change history.Change) bool { return concerns(change) && test(change) })
	}
	existed := slices.ContainsFunc(h.Changes, concerns)
	switch {
	case !existed && q.Object != nil:
		return q.Object.String() + " never existed; is its name right?"
	case !existed && !q.Selector.Empty():
		return fmt.Sprintf("no %s ever fitted the selector; is it right?", q.Objects.Name)
	case !existed:
		return ""
	case q.Condition != nil && !ever(func(change history.Change) bool { return FindCondition(change.Object, q.Condition.Type) != nil }):
		return fmt.Sprintf("there never was a condition %s; is its type right?", q.Condition.Type)
	case q.Program != nil && !ever(q.evaluatesOn):
		return "expr failed on every version, so it could never be true"
	}
	return ""
}

func (q Question) evaluatesOn(change history.Change) bool {
	_, _, err := q.Program.Eval(map[string]any{"object": change.Object.Object})
	return err == nil
}
