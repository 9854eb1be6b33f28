package biossettings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
)

// step is an item of the flow, with its values in the BIOS's own types.
type step struct {
	v1alpha1.SettingsFlowItem
	values bmc.Values
}

// toWrite returns the values that the host would not have even after its next boot.
func (s step) toWrite(state bmc.BIOSState) bmc.Values {
	afterBoot := bmc.Values{}
	maps.Copy(afterBoot, state.Current)
	maps.Copy(afterBoot, state.Pending)
	return s.values.Unlike(afterBoot)
}

func (s step) isApplied(state bmc.BIOSState) bool {
	return len(s.values.Unlike(state.Current)) == 0 && len(s.toWrite(state)) == 0
}

// findRepeat describes the first step name or attribute that the flow has twice, or returns nothing.
func findRepeat(flow []v1alpha1.SettingsFlowItem) string {
	names, attributes := map[string]bool{}, map[string]string{}
	for _, item := range flow {
		if names[item.Name] {
			return fmt.Sprintf("two steps are named %q", item.Name)
		}
		names[item.Name] = true
		for _, attribute := range slices.Sorted(maps.Keys(item.Settings)) {
			if other, repeated := attributes[attribute]; repeated {
				return fmt.Sprintf("steps %q and %q both set %s", other, item.Name, attribute)
			}
			attributes[attribute] = item.Name
		}
	}
	return ""
}

// plan orders the flow and converts its values. It also describes each value that the BIOS cannot take.
func plan(flow []v1alpha1.SettingsFlowItem, state bmc.BIOSState) (steps []step, problems []string) {
	// An attribute may be unlocked by its own step or an earlier one, or by what is staged.
	planned := bmc.Values{}
	maps.Copy(planned, state.Pending)
	byPriority := func(a, b v1alpha1.SettingsFlowItem) int { return cmp.Compare(a.Priority, b.Priority) }
	for _, item := range slices.SortedStableFunc(slices.Values(flow), byPriority) {
		for name, text := range item.Settings {
			planned[name] = text
		}
		values := bmc.Values{}
		for _, name := range slices.Sorted(maps.Keys(item.Settings)) {
			value, err := state.Registry.Convert(name, item.Settings[name])
			switch {
			case err != nil:
				problems = append(problems, fmt.Sprintf("%s: %s", name, err))
			case !state.Registry.WritableWith(name, planned) && len(bmc.Values{name: value}.Unlike(state.Current)) > 0:
				problems = append(problems, name+": is read-only")
			default:
				values[name] = value
			}
		}
		steps = append(steps, step{item, values})
	}
	return steps, problems
}

func names(values bmc.Values) string { return strings.Join(slices.Sorted(maps.Keys(values)), ", ") }
