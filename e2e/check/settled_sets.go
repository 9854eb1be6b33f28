package check

import (
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
)

// setKind says where a kind of set keeps what every set has.
type setKind struct {
	targets []hostKind
	// template is the field of the spec, and templateFields are those of its fields that a child must share.
	template       string
	templateFields []string
	// total is the field of the status that counts the targets.
	total string
}

var (
	firmwareFields = []string{"version", "image"}

	setKinds = map[string]setKind{
		"BIOSSettingsSet": {hostKinds, "biosSettingsTemplate", []string{"version", "settingsFlow"}, "fullyLabeledServers"},
		"BIOSVersionSet":  {hostKinds, "biosVersionTemplate", firmwareFields, "fullyLabeledServers"},
		"BMCVersionSet":   {[]hostKind{{"BMC", "bmcRef", "bmcSelector"}}, "bmcVersionTemplate", firmwareFields, "fullyLabeledBMCs"},
		"BMCSettingsSet": {
			[]hostKind{{"BMC", "BMCRef", "bmcSelector"}}, "bmcSettingsTemplate", []string{"version", "settings", "variables"}, "fullyLabeledBMCs",
		},
	}
)

// family is a set with its children, and with the targets that its owner sees, by whether the set wants them.
type family struct {
	setKind
	set                        *version
	childKind                  string
	children, wanted, unwanted []*version
	// unserved are the wanted targets that no object of the children's kind names.
	unserved []*version
	// outdated are the firmware objects of others that have not brought a wanted target to the set's version.
	outdated []*version
}

func (e *endState) familyOf(set *version) family {
	f := family{setKind: setKinds[set.Object.GetKind()], set: set, childKind: strings.TrimSuffix(set.Object.GetKind(), "Set")}
	for _, targets := range f.targets {
		selector := selectorOf(set, targets.selector, labels.Nothing())
		for _, target := range e.remaining(targets.kind) {
			switch {
			case !e.sees(set, target):
			case !target.isDeleting() && selector.Matches(labels.Set(target.Object.GetLabels())):
				f.wanted = append(f.wanted, target)
			default:
				f.unwanted = append(f.unwanted, target)
			}
		}
	}
	ofKind := e.remaining(f.childKind)
	f.children = slices.DeleteFunc(slices.Clone(ofKind), func(v *version) bool { return !metav1.IsControlledBy(v.Object, set.Object) || !e.sees(set, v) })
	f.unserved = slices.DeleteFunc(slices.Clone(f.wanted), func(target *version) bool {
		return v1alpha1.IsMoving(target.Object) || slices.ContainsFunc(ofKind, func(v *version) bool { return f.targetAmong([]*version{target}, v) != nil })
	})
	f.outdated = slices.DeleteFunc(slices.Clone(ofKind), func(v *version) bool {
		isDone := isReadyNow(v) && v.text("spec", "version") == set.text("spec", f.template, "version")
		return !v.isFirmware() || isDone || slices.Contains(f.children, v) || !e.sees(set, v) || f.targetAmong(f.wanted, v) == nil
	})
	return f
}

// targetAmong returns the one of some targets that a child names, or nil.
func (f family) targetAmong(targets []*version, child *version) *version {
	for _, target := range targets {
		if slices.ContainsFunc(f.targets, func(kind hostKind) bool {
			return kind.kind == target.Object.GetKind() && child.text("spec", kind.ref, "name") == target.Object.GetName()
		}) {
			return target
		}
	}
	return nil
}

func (f family) hasTemplate(child *version) bool {
	return !slices.ContainsFunc(f.templateFields, func(name string) bool {
		// An empty text, list or map may be stored or left out.
		wanted, actual := f.set.field("spec", f.template, name), child.field("spec", name)
		return !reflect.DeepEqual(wanted, actual) && (!isBlank(wanted) || !isBlank(actual))
	})
}

func isBlank(value any) bool {
	v := reflect.ValueOf(value)
	return value == nil || slices.Contains([]reflect.Kind{reflect.String, reflect.Slice, reflect.Map}, v.Kind()) && v.Len() == 0
}

// isAtWork reports whether a set must leave a child as it is.
func isAtWork(child *version) bool {
	return child.state() == string(v1alpha1.SettingsInProgress) || child.field("status", "flash") != nil && child.text("status", "flash", "failure") == ""
}

// mayHoldBack reports whether the set's rollout has a reason not to start the child of a target.
func (f family) mayHoldBack(target *version) bool {
	if f.set.field("spec", "rollout") == nil {
		return false
	}
	var unfinished, failed int64
	for _, other := range f.outdated {
		if other.isDeleting() {
			unfinished++
		}
	}
	for _, child := range f.children {
		switch child.state() {
		case string(v1alpha1.SettingsFailed):
			// It may have an automatic retry to come.
			if child.field("spec", "retryPolicy") != nil || isHeld(child) {
				unfinished++
			}
			if f.hasTemplate(child) {
				failed++
			}
		case string(v1alpha1.SettingsApplied), string(v1alpha1.FirmwareCompleted):
			if child.field("status", "observedGeneration") != child.Object.GetGeneration() {
				unfinished++
			}
		default:
			unfinished++
		}
	}
	maxInProgress, limited := f.set.field("spec", "rollout", "maxInProgress").(int64)
	maxFailed, halts := f.set.field("spec", "rollout", "maxFailed").(int64)
	paused := f.set.field("spec", "rollout", "paused") == true
	return paused || isHeld(target) || limited && unfinished >= maxInProgress || halts && failed > maxFailed
}

func (e *endState) missingOfSet(set *version, _ route) Finding {
	f, frozen := e.familyOf(set), set.operation() == v1alpha1.OperationIgnoreChildAndSelf
	for _, target := range f.unserved {
		if !frozen && !f.mayHoldBack(target) {
			return unreached("has no %s for a host (%s)", f.childKind, target)
		}
	}
	for _, child := range f.children {
		switch target := f.targetAmong(f.wanted, child); {
		case frozen || isHeld(child) || child.isDeleting() || isAtWork(child):
		case target != nil && !f.hasTemplate(child) && !f.mayHoldBack(target):
			return unreached("has not given a child its template (%s)", child)
		case target != nil && child.annotation(v1alpha1.RetryQueuedAnnotation) != "" && !f.mayHoldBack(target):
			return unreached("has not given a child its retry (%s)", child)
		case f.targetAmong(f.unwanted, child) != nil && e.offers(set, operatorprofile.Reference):
			return leftOver("keeps a child whose host it does not select (%s)", child)
		}
	}
	if !e.offers(set, operatorprofile.Reference) || e.relabelled {
		return Finding{}
	}
	return first(f.passesOperationOn(), f.countsTruly())
}

func (f family) passesOperationOn() Finding {
	own := f.set.operation()
	if own == v1alpha1.OperationRetryChild || own == v1alpha1.OperationRetryChildAndSelf {
		return unreached("has not carried out its operation (%s)", own)
	}
	ignores := own == v1alpha1.OperationIgnoreChild || own == v1alpha1.OperationIgnoreChildAndSelf
	for _, child := range f.children {
		operation, takesNoRetry := child.operation(), f.childKind == "BIOSSettings" && child.field("spec", "unmanagedServerRef") != nil
		if ignores && operation == "" || !ignores && operation == v1alpha1.OperationIgnorePropagated ||
			operation == v1alpha1.OperationRetryPropagated && takesNoRetry {
			return unreached("has a child with the wrong operation (%s)", child)
		}
	}
	return Finding{}
}

func (f family) countsTruly() Finding {
	completed := slices.DeleteFunc(slices.Clone(f.children), func(child *version) bool {
		return !isReadyNow(child) || child.isDeleting() || !f.hasTemplate(child) || f.targetAmong(f.unwanted, child) != nil
	})
	says := func(field string, of []*version) bool {
		count, _ := f.set.field("status", field).(int64)
		return int(count) == len(of)
	}
	switch {
	case !says(f.total, f.wanted) || !says("available"+f.childKind, f.children) || !says("completed"+f.childKind, completed):
		return untrue("miscounts (there are %d hosts and %d children, of which %d are done)", len(f.wanted), len(f.children), len(completed))
	case isReadyNow(f.set) != (len(f.unserved)+len(f.outdated) == 0 && len(completed) == len(f.children)):
		return untrue("does not say whether all its children are done")
	}
	return Finding{}
}
