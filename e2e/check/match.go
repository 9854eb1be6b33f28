package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// mismatch describes the first place where got does not match want, or returns nothing.
// Maps match by key, nil stands for absent, and each wanted item must match some item.
func mismatch(want, got any, path []string) string {
	var differs bool
	switch want := want.(type) {
	case nil:
		differs = got != nil
	case map[string]any:
		// An absent map still has every key absent.
		gotMap, isMap := got.(map[string]any)
		if differs = !isMap && (got != nil || len(want) == 0); differs {
			break
		}
		for _, key := range slices.Sorted(maps.Keys(want)) {
			if why := mismatch(want[key], gotMap[key], append(path, key)); why != "" {
				return why
			}
		}
	case []any:
		gotList, isList := got.([]any)
		differs = !isList && got != nil || len(want) == 0 && len(gotList) > 0 || slices.ContainsFunc(want, func(item any) bool {
			return !slices.ContainsFunc(gotList, func(candidate any) bool { return mismatch(item, candidate, nil) == "" })
		})
	default:
		differs = got == nil || fmt.Sprint(want) != fmt.Sprint(got)
	}
	switch {
	case !differs:
		return ""
	case slices.ContainsFunc(path, scenario.HoldsSecrets):
		return strings.Join(path, ".") + " differs (the values may be secret)"
	default:
		return fmt.Sprintf("%s is %s, not %s", strings.Join(path, "."), show(got), show(want))
	}
}

func show(value any) string {
	if value == nil {
		return "absent"
	}
	text, err := json.Marshal(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return fmt.Sprintf("%.300s", text)
}

// whyNot describes the first of an assertion's tests that an object fails, or returns nothing.
func whyNot(a *scenario.Assertion, match map[string]any, object *unstructured.Unstructured) string {
	why := failedTest(a, match, object)
	if why != "" && whatKeeps(object) != "" {
		why += "; " + whatKeeps(object)
	}
	return why
}

// whyStuck adds the Ready condition to a text, if that is not true. It usually says why an object is stuck.
func whyStuck(text string, object *unstructured.Unstructured) string {
	if ready := FindCondition(object, "Ready"); ready != nil && ready.Status != "True" {
		return text + "; " + describeCondition(ready)
	}
	return text
}

func failedTest(a *scenario.Assertion, match map[string]any, object *unstructured.Unstructured) string {
	if a.Exists != nil && !*a.Exists {
		return whyStuck("it exists", object)
	}
	if why := mismatch(match, object.Object, nil); why != "" {
		return whyStuck(why, object)
	}
	if want := a.Condition; want != nil {
		got := FindCondition(object, want.Type)
		if got == nil {
			return "it has no condition " + want.Type
		}
		if got.Status != cmp.Or(want.Status, got.Status) || got.Reason != cmp.Or(want.Reason, got.Reason) || !strings.Contains(got.Message, want.Message) {
			return describeCondition(got)
		}
		if observed := conditionFields(object, want.Type)["observedGeneration"]; want.Current && observed != object.GetGeneration() {
			return fmt.Sprintf("condition %s is not current: its observedGeneration is %s, and the generation is %d", want.Type, show(observed), object.GetGeneration())
		}
	}
	if a.Program != nil {
		result, _, err := a.Program.Eval(map[string]any{"object": object.Object})
		if err != nil {
			return "expr fails: " + err.Error()
		}
		if result.Value() != true {
			return "expr is not true" + showFields(a.ExprFields, object)
		}
	}
	return ""
}

func showFields(paths [][]string, object *unstructured.Unstructured) string {
	var text strings.Builder
	for _, path := range paths {
		if !slices.ContainsFunc(path, scenario.HoldsSecrets) {
			value, _, _ := unstructured.NestedFieldNoCopy(object.Object, path...)
			fmt.Fprintf(&text, "; %s is %s", strings.Join(path, "."), show(value))
		}
	}
	return text.String()
}

// FindCondition returns an object's condition of a type, or nil.
func FindCondition(object *unstructured.Unstructured, conditionType string) *scenario.Condition {
	fields := conditionFields(object, conditionType)
	if fields == nil {
		return nil
	}
	text := func(key string) string { value, _ := fields[key].(string); return value }
	return &scenario.Condition{Type: conditionType, Status: text("status"), Reason: text("reason"), Message: text("message")}
}

func conditionFields(object *unstructured.Unstructured, conditionType string) map[string]any {
	field, _, _ := unstructured.NestedFieldNoCopy(object.Object, "status", "conditions")
	conditions, _ := field.([]any)
	for _, item := range conditions {
		if fields, _ := item.(map[string]any); fields["type"] == conditionType {
			return fields
		}
	}
	return nil
}

func describeCondition(c *scenario.Condition) string {
	return fmt.Sprintf("condition %s is %s, reason %s: %s", c.Type, c.Status, c.Reason, c.Message)
}
