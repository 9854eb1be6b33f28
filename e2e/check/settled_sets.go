package check

import (
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
)

// hostsOfSet returns the hosts that a set's owner sees, by whether the set wants them.
func (e *endState) hostsOfSet(set *version) (wanted, unwanted []*version) {
	for _, hosts := range hostKinds {
		selector := selectorOf(set, hosts.selector, labels.Nothing())
		for _, host := range e.remaining(hosts.kind) {
			switch {
			case !e.sees(set, host):
			case !host.isDeleting() && selector.Matches(labels.Set(host.Object.GetLabels())):
				wanted = append(wanted, host)
			default:
				unwanted = append(unwanted, host)
			}
		}
	}
	return wanted, unwanted
}

func hasTemplate(child, set *version) bool {
	return reflect.DeepEqual(child.field("spec", "settingsFlow"), set.field("spec", "biosSettingsTemplate", "settingsFlow"))
}

func (e *endState) missingOfSet(set *version, _ route) Finding {
	wanted, unwanted := e.hostsOfSet(set)
	settings, frozen := e.remaining("BIOSSettings"), set.operation() == v1alpha1.OperationIgnoreChildAndSelf
	children := slices.DeleteFunc(slices.Clone(settings), func(v *version) bool { return !metav1.IsControlledBy(v.Object, set.Object) || !e.sees(set, v) })
	unserved := slices.IndexFunc(wanted, func(host *version) bool {
		return !v1alpha1.IsMoving(host.Object) && !slices.ContainsFunc(settings, func(v *version) bool { return v.isFor(host) })
	})
	if unserved >= 0 && !frozen {
		return unreached("has no BIOSSettings for a host (%s)", wanted[unserved])
	}
	for _, child := range children {
		switch {
		case frozen || isHeld(child) || child.isDeleting() || child.state() == string(v1alpha1.SettingsInProgress):
		case slices.ContainsFunc(wanted, child.isFor) && !hasTemplate(child, set):
			return unreached("has not given a child its template (%s)", child)
		case slices.ContainsFunc(unwanted, child.isFor) && e.offers(set, operatorprofile.Reference):
			return leftOver("keeps a child whose host it does not select (%s)", child)
		}
	}
	if !e.offers(set, operatorprofile.Reference) || e.relabelled {
		return Finding{}
	}
	return first(passesOperationOn(set, children), countsTruly(set, children, len(wanted), unwanted, unserved < 0))
}

func passesOperationOn(set *version, children []*version) Finding {
	if operation := set.operation(); operation == v1alpha1.OperationRetryChild || operation == v1alpha1.OperationRetryChildAndSelf {
		return unreached("has not carried out its operation (%s)", operation)
	}
	ignores := set.operation() == v1alpha1.OperationIgnoreChild || set.operation() == v1alpha1.OperationIgnoreChildAndSelf
	for _, child := range children {
		operation := child.operation()
		if ignores && operation == "" || !ignores && operation == v1alpha1.OperationIgnorePropagated ||
			operation == v1alpha1.OperationRetryPropagated && child.field("spec", "unmanagedServerRef") != nil {
			return unreached("has a child with the wrong operation (%s)", child)
		}
	}
	return Finding{}
}

func countsTruly(set *version, children []*version, hosts int, unwanted []*version, allServed bool) Finding {
	completed := slices.DeleteFunc(slices.Clone(children), func(child *version) bool {
		return !isReadyNow(child) || child.isDeleting() || !hasTemplate(child, set) || slices.ContainsFunc(unwanted, child.isFor)
	})
	status := decode[v1alpha1.BIOSSettingsSet](set).Status
	switch {
	case int(status.FullyLabeledServers) != hosts || int(status.AvailableBIOSSettings) != len(children) || int(status.CompletedBIOSSettings) != len(completed):
		return untrue("miscounts (there are %d hosts and %d children, of which %d are Applied)", hosts, len(children), len(completed))
	case isReadyNow(set) != (allServed && len(completed) == len(children)):
		return untrue("does not say whether all its children are Applied")
	}
	return Finding{}
}
