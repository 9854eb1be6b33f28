package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// survey is the cluster at one moment, as far as it decides which hosts can be begun, and which go together.
type survey struct {
	hosts map[string]*v1alpha1.UnmanagedServer
	// bmcOf maps a host's name to its BMC object, and hostsOf a BMC's name to those of its hosts.
	bmcOf   map[string]*v1alpha1.BMC
	hostsOf map[string][]string
	// changes is by kind and by the name of the target.
	changes  map[[2]string]changes
	rollouts []rollout
}

// rollout is a set that may hold children back.
type rollout struct {
	metav1.Object
	childKind string
	selector  *metav1.LabelSelector
	template  any
	ready     metav1.Condition
}

func takeSurvey(ctx context.Context, api client.Client) (*survey, error) {
	var (
		hosts        v1alpha1.UnmanagedServerList
		bmcs         v1alpha1.BMCList
		bmcSets      v1alpha1.BMCVersionSetList
		biosSets     v1alpha1.BIOSVersionSetList
		settingsSets v1alpha1.BIOSSettingsSetList
	)
	for _, list := range []client.ObjectList{&hosts, &bmcs, &bmcSets, &biosSets, &settingsSets} {
		if err := listAll(ctx, api, list); err != nil {
			return nil, fmt.Errorf("listing hosts, BMCs and sets: %w", err)
		}
	}
	s := &survey{changes: map[[2]string]changes{}}
	s.link(hosts.Items, bmcs.Items)
	add := func(limits *v1alpha1.Rollout, r rollout, conditions []metav1.Condition) {
		if r.ready = readyIn(conditions); limits != nil && r.GetDeletionTimestamp() == nil {
			s.rollouts = append(s.rollouts, r)
		}
	}
	for _, set := range bmcSets.Items {
		r := rollout{Object: &set, childKind: bmcVersion, selector: &set.Spec.BMCSelector, template: set.Spec.BMCVersionTemplate}
		add(set.Spec.Rollout, r, set.Status.Conditions)
	}
	for _, set := range biosSets.Items {
		r := rollout{Object: &set, childKind: biosVersion, selector: set.Spec.UnmanagedServerSelector, template: set.Spec.BIOSVersionTemplate}
		add(set.Spec.Rollout, r, set.Status.Conditions)
	}
	for _, set := range settingsSets.Items {
		r := rollout{Object: &set, childKind: biosSettings, selector: set.Spec.UnmanagedServerSelector, template: set.Spec.BIOSSettingsTemplate}
		add(set.Spec.Rollout, r, set.Status.Conditions)
	}
	var errs error
	for _, kind := range changeKinds {
		found, err := listChanges(ctx, api, kind, "")
		errs = errors.Join(errs, err)
		for _, c := range found {
			key := [2]string{kind, c.target}
			s.changes[key] = append(s.changes[key], c)
		}
	}
	return s, errs
}

// link finds each host's BMC object: the one that it names, or the one with its inline address.
func (s *survey) link(hosts []v1alpha1.UnmanagedServer, bmcs []v1alpha1.BMC) {
	s.hosts, s.bmcOf, s.hostsOf = map[string]*v1alpha1.UnmanagedServer{}, map[string]*v1alpha1.BMC{}, map[string][]string{}
	byName, byAddress := map[string]*v1alpha1.BMC{}, map[string]*v1alpha1.BMC{}
	for i := range bmcs {
		byName[bmcs[i].Name] = &bmcs[i]
		names, port := Host{BMC: &bmcs[i]}.addresses()
		for _, name := range names {
			byAddress[fmt.Sprint(name, " ", port)] = &bmcs[i]
		}
	}
	for i := range hosts {
		host := &hosts[i]
		bmc := byName[nameIn(host.Spec.BMCRef)]
		if inline := host.Spec.BMC; host.Spec.BMCRef == nil && inline != nil {
			bmc = byAddress[fmt.Sprint(inline.Address, " ", inline.Protocol.Port)]
		}
		if s.hosts[host.Name] = host; bmc != nil {
			s.bmcOf[host.Name], s.hostsOf[bmc.Name] = bmc, append(s.hostsOf[bmc.Name], host.Name)
		}
	}
}

func (s *survey) bmcName(host string) string {
	if bmc := s.bmcOf[host]; bmc != nil {
		return bmc.Name
	}
	return ""
}

// target returns what a kind of change names for a host, or nil.
func (s *survey) target(kind, host string) metav1.Object {
	switch {
	case kind == bmcVersion && s.bmcOf[host] != nil:
		return s.bmcOf[host]
	case kind != bmcVersion && s.hosts[host] != nil:
		return s.hosts[host]
	}
	return nil
}

func (s *survey) holder(kind, host string) *change {
	if target := s.target(kind, host); target != nil {
		return s.changes[[2]string{kind, target.GetName()}].holder(kind)
	}
	return nil
}

// hasWork reports whether a host has a change that was started and is not done, or what an earlier run has left.
func (s *survey) hasWork(host string) bool {
	object := s.hosts[host]
	return object == nil || object.Annotations[v1alpha1.GateRunAnnotation] != "" || slices.ContainsFunc(changeKinds, func(kind string) bool {
		c := s.holder(kind, host)
		return c != nil && !c.isDone() && !isQueued(c) && c.ready.Reason != v1alpha1.ReasonVersionUpdatePending
	})
}

func isQueued(c *change) bool { return c.GetAnnotations()[v1alpha1.RetryQueuedAnnotation] != "" }

// heldBy returns the rollouts that have yet to start a host's child.
func (s *survey) heldBy(host string) []rollout {
	return slices.DeleteFunc(slices.Clone(s.rollouts), func(r rollout) bool {
		target, child := s.target(r.childKind, host), s.holder(r.childKind, host)
		if target == nil || !r.selects(target) {
			return true
		}
		hasStarted := child != nil && equality.Semantic.DeepEqual(child.template, r.template) && !isQueued(child)
		return hasStarted || child != nil && !metav1.IsControlledBy(child, r)
	})
}

// selects knows scopes by the watch filter and the scope annotation only.
func (r rollout) selects(target metav1.Object) bool {
	selector, err := metav1.LabelSelectorAsSelector(r.selector)
	return err == nil && selector.Matches(labels.Set(target.GetLabels())) &&
		r.GetLabels()[v1alpha1.WatchFilterLabel] == target.GetLabels()[v1alpha1.WatchFilterLabel] &&
		r.GetAnnotations()[v1alpha1.ScopeAnnotation] == target.GetAnnotations()[v1alpha1.ScopeAnnotation]
}

func (r rollout) String() string { return r.childKind + "Set/" + r.GetName() }

func describeRollouts(rollouts []rollout) string {
	var parts []string
	for _, r := range rollouts {
		parts = append(parts, fmt.Sprintf("%s has not started it, and says %s: %s", r, r.ready.Reason, r.ready.Message))
	}
	return strings.Join(parts, "; ")
}
