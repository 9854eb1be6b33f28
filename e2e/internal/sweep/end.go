package sweep

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// EndState is how a run ends, and what it took of the hardware to get there.
type EndState struct {
	// values has the fields of each object and machine, as text.
	values map[field]string
	// costs counts what a perturbed run may not do more often than a clean one.
	costs map[field]int
}

// field is a path in an object or a machine. The empty path stands for its existence.
type field struct{ of, path string }

// EndOf returns the state at the end of a history.
func EndOf(h *history.History) EndState {
	end := EndState{values: map[field]string{}, costs: map[field]int{}}
	objects := map[string]*unstructured.Unstructured{}
	for _, change := range h.Changes {
		name := path.Join(change.Object.GetKind(), change.Object.GetNamespace(), change.Object.GetName())
		if objects[name] = change.Object; change.Deleted || !isCompared(change.Object.GetKind()) {
			delete(objects, name)
		}
	}
	for name, object := range objects {
		end.addObject(name, object)
	}
	machines := map[string]redfishsim.State{}
	for _, state := range h.Fleet.States {
		if before, seen := machines[state.BMC]; seen {
			end.countChanges("BMC "+state.BMC, before, state.State)
		}
		machines[state.BMC] = state.State
	}
	for name, state := range machines {
		end.addMachine("BMC "+name, state)
	}
	for _, request := range h.Fleet.Requests {
		if cost := costOf(request); request.Applied && cost != "" {
			end.costs[field{"BMC " + request.BMC, cost}]++
		}
	}
	return end
}

const powerCycles = "power cycles"

func costOf(request journal.Entry) string {
	var body struct{ ResetType string }
	_ = json.Unmarshal([]byte(request.Body), &body) // then it is no restart
	switch {
	case request.Op == journal.Power && (strings.HasSuffix(body.ResetType, "Restart") || strings.HasSuffix(body.ResetType, "PowerCycle")):
		return "restarts of a host"
	case request.Op == journal.ResetManager:
		return "restarts"
	case request.Op == journal.Update:
		return "flashes"
	}
	return ""
}

func (e EndState) countChanges(name string, before, after redfishsim.State) {
	for i, system := range after.Systems {
		if before.System(i).Power == machine.Off && system.Power != machine.Off {
			e.costs[field{name, powerCycles}]++
		}
	}
	for account := range after.Accounts {
		if _, existed := before.Accounts[account]; !existed {
			e.costs[field{name, "new accounts"}]++
		}
	}
}

// addObject leaves out a secret's data, and of the conditions all but Ready: the others tell how the object got there.
func (e EndState) addObject(name string, object *unstructured.Unstructured) {
	e.values[field{name, ""}] = "there"
	e.values[field{name, "metadata.finalizers"}] = fmt.Sprint(slices.Sorted(slices.Values(object.GetFinalizers())))
	metadata, _ := object.Object["metadata"].(map[string]any)
	for _, key := range []string{"labels", "annotations", "deletionTimestamp"} {
		e.add(name, "metadata."+key, metadata[key])
	}
	e.add(name, "spec", object.Object["spec"])
	status, _ := object.Object["status"].(map[string]any)
	e.add(name, "status", status)
	if ready := check.FindCondition(object, v1alpha1.ConditionReady); ready != nil {
		e.values[field{name, "Ready"}] = ready.Status + " (" + ready.Reason + ")"
	}
}

// uncompared are the keys that count how an object got to where it is, or identify one life of it.
var uncompared = []string{"conditions", "observedGeneration", "uid", "resourceVersion", "upgradeTask", "earlierTasks"}

func (e EndState) add(of, at string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for key, inner := range value {
			if !slices.Contains(uncompared, key) {
				e.add(of, at+"."+key, inner)
			}
		}
	case []any:
		for i, inner := range value {
			e.add(of, at+"["+strconv.Itoa(i)+"]", inner)
		}
	default:
		text := fmt.Sprint(value)
		// Clean runs that were made side by side may agree on a time.
		if _, err := time.Parse(time.RFC3339, text); err == nil {
			text = "a time"
		}
		e.values[field{of, at}] = text
	}
}

func (e EndState) addMachine(name string, state redfishsim.State) {
	e.add(name, "firmwareVersion", state.FirmwareVersion)
	for _, update := range state.Updates {
		if update.Phase != machine.FlashInstalled && update.Phase != machine.FlashFailed {
			e.add(name, fmt.Sprintf("image for the %s of system %d", update.Component, update.System), update.Version+", "+string(update.Phase))
		}
	}
	for user, account := range state.Accounts {
		e.add(name, "account "+user, fmt.Sprintf("%+v", account))
	}
	for i, system := range state.Systems {
		e.add(name, "system "+strconv.Itoa(i), map[string]any{
			"power": system.Power, "bootedFrom": system.Stage, "biosVersion": system.BIOSVersion, "bios": system.BIOS, "pendingBios": system.PendingBIOS,
		})
	}
}

func kindIn(name string) string {
	kind, _, _ := strings.Cut(name, "/")
	return kind
}

// Baseline is the ends of some clean runs. What differs between them is masked.
type Baseline struct {
	ends []EndState
	// counted are the kinds whose names differ between the runs. Only the number of their objects is compared.
	counted map[string]bool
}

// NewBaseline takes at least one record.
func NewBaseline(records []Record) *Baseline {
	b := &Baseline{counted: map[string]bool{}}
	for _, record := range records {
		b.ends = append(b.ends, record.end)
	}
	for _, end := range b.ends {
		for f := range end.values {
			if _, agreed := b.agreed(func(e EndState) string { return e.values[f] }); f.path == "" && !agreed {
				b.counted[kindIn(f.of)] = true
			}
		}
	}
	return b
}

// agreed returns a value of the clean runs, and whether all have the same.
func (b *Baseline) agreed(of func(EndState) string) (string, bool) {
	return of(b.ends[0]), !slices.ContainsFunc(b.ends, func(other EndState) bool { return of(other) != of(b.ends[0]) })
}

// Differences says how an end differs from that of the clean runs. It is sorted.
func (b *Baseline) Differences(end EndState) (differences []string) {
	for kind := range b.counted {
		if want, agreed := b.agreed(func(e EndState) string { return e.count(kind) }); agreed && end.count(kind) != want {
			differences = append(differences, fmt.Sprintf("there are %s objects of the kind %s, and %s after a clean run", end.count(kind), kind, want))
		}
	}
	fields := maps.Clone(end.values)
	maps.Copy(fields, b.ends[0].values)
	for f := range fields {
		want, agreed := b.agreed(func(e EndState) string { return e.values[f] })
		exists, existed := end.values[field{f.of, ""}], b.ends[0].values[field{f.of, ""}]
		switch got := end.values[f]; {
		case !agreed || got == want || exists != existed && (f.path != "" || b.counted[kindIn(f.of)]):
		case f.path == "":
			differences = append(differences, fmt.Sprintf("%s is %s, and %s after a clean run", f.of, cmp.Or(got, "absent"), cmp.Or(want, "absent")))
		default:
			differences = append(differences, fmt.Sprintf("%s: %s is %s, and %s after a clean run", f.of, f.path, cmp.Or(got, "absent"), cmp.Or(want, "absent")))
		}
	}
	for f, got := range end.costs {
		if most := slices.MaxFunc(b.ends, func(x, y EndState) int { return x.costs[f] - y.costs[f] }).costs[f]; got > most {
			differences = append(differences, fmt.Sprintf("%s had %d %s, and %d in a clean run", f.of, got, f.path, most))
		}
	}
	slices.Sort(differences)
	return differences
}

func (e EndState) count(kind string) string {
	n := 0
	for f := range e.values {
		if f.path == "" && kindIn(f.of) == kind {
			n++
		}
	}
	return strconv.Itoa(n)
}
