package check

import (
	"fmt"
	"slices"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// Value returns what a save step would keep at the end of a history: a string, an int64, a float64 or a bool. Otherwise it says why there is none.
func Value(save *scenario.Save, h *history.History) (value any, whyNone string) {
	for _, change := range slices.Backward(h.Changes) {
		if !isVersionOf(change, save.Object) {
			continue
		}
		if change.Deleted {
			break
		}
		result, _, err := save.Program.Eval(map[string]any{"object": change.Object.Object})
		if err != nil {
			return nil, fmt.Sprintf("%s: expr fails: %s", save.Object, err)
		}
		switch value := result.Value().(type) {
		case string, int64, float64, bool:
			return value, ""
		default:
			return nil, fmt.Sprintf("%s: expr gives %s, not a text, a number, true or false", save.Object, result.Type().TypeName())
		}
	}
	return nil, fmt.Sprintf("%s does not exist", save.Object)
}
