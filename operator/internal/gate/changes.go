package gate

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// The kinds that use a gate, in the order of their turns.
const (
	bmcVersion   = "BMCVersion"
	biosVersion  = "BIOSVersion"
	biosSettings = "BIOSSettings"
)

var changeKinds = []string{bmcVersion, biosVersion, biosSettings}

// change is what a run needs to know of an object that uses a gate.
type change struct {
	metav1.Object
	kind string
	// target is the name of its BMC or its unmanaged host.
	target string
	// ready is zero if there is no such condition.
	ready metav1.Condition
	// template is the part of its spec that a set gives it.
	template any
	version  string
	// steps is how many openings, and how many boots, it can need.
	steps int
	// spent names the last openings that it has answered.
	spent []string
	flash *v1alpha1.Flash
	// failed means that firmware needs the operation retry.
	failed bool
	// staged means that the host is not to be handed back.
	staged bool
}

func changeOf(object runtime.Object) *change {
	var c *change
	var conditions []metav1.Condition
	firmware := func(kind string, target *v1alpha1.Reference, spec v1alpha1.FirmwareTemplate, status v1alpha1.FirmwareStatus) {
		c, conditions = &change{
			kind: kind, target: nameIn(target), template: spec, version: spec.Version, steps: 1, spent: status.SpentOpenings,
			flash: status.Flash, failed: status.State == v1alpha1.FirmwareFailed,
			// After any failure but a refusal, nobody knows what the machine will boot.
			staged: status.Flash != nil && status.Flash.Failure != v1alpha1.ReasonUpgradeIssueFailed,
		}, status.Conditions
	}
	switch o := object.(type) {
	case *v1alpha1.BMCVersion:
		firmware(bmcVersion, o.Spec.BMCRef, o.Spec.FirmwareTemplate, o.Status)
	case *v1alpha1.BIOSVersion:
		firmware(biosVersion, o.Spec.UnmanagedServerRef, o.Spec.FirmwareTemplate, o.Status)
	case *v1alpha1.BIOSSettings:
		c, conditions = &change{
			kind: biosSettings, target: nameIn(o.Spec.UnmanagedServerRef), template: o.Spec.BIOSSettingsTemplate, version: o.Spec.Version,
			steps: len(o.Spec.SettingsFlow), spent: []string{o.Status.SpentOpening},
			staged: len(o.Status.Staged) > 0 || o.Status.State == v1alpha1.SettingsInProgress,
		}, o.Status.Conditions
	}
	c.Object, c.ready = object.(metav1.Object), readyIn(conditions)
	return c
}

func nameIn(ref *v1alpha1.Reference) string {
	if ref == nil {
		return ""
	}
	return ref.Name
}

func readyIn(conditions []metav1.Condition) metav1.Condition {
	if ready := meta.FindStatusCondition(conditions, v1alpha1.ConditionReady); ready != nil {
		return *ready
	}
	return metav1.Condition{}
}

func (c *change) String() string { return c.kind + "/" + c.GetName() }

// quote gives what the change says of itself.
func (c *change) quote() string {
	return fmt.Sprintf("%s says %s: %s", c, c.ready.Reason, c.ready.Message)
}

// isJudged reports whether the status is about the present spec.
func (c *change) isJudged() bool {
	return c.ready.Reason != "" && c.ready.ObservedGeneration == c.GetGeneration()
}

func (c *change) isDone() bool {
	return c.isJudged() && (c.ready.Reason == v1alpha1.ReasonApplied || c.ready.Reason == v1alpha1.ReasonCompleted)
}

// isFlashing reports whether a boot, a closed gate or the host's owner could ruin an image.
func (c *change) isFlashing() bool {
	return c.flash.IsUnderWay() && (c.kind == bmcVersion || c.flash.Phase != v1alpha1.FlashStaged)
}

// changes are those of one host, in the order of their turns. Of one kind, those that give way to a rival come last.
type changes []*change

// first returns the first change of which a test is true, or nil.
func (all changes) first(test func(*change) bool) *change {
	if i := slices.IndexFunc(all, test); i >= 0 {
		return all[i]
	}
	return nil
}

// holder returns the change of a kind that acts, or nil.
func (all changes) holder(kind string) *change {
	return all.first(func(c *change) bool { return c.kind == kind })
}

func (all changes) steps() (steps int) {
	for _, kind := range changeKinds {
		if c := all.holder(kind); c != nil {
			steps += c.steps
		}
	}
	return steps
}

// listChanges reads the changes of a kind: all of them, or those that name a target.
// A kind whose CRD is not installed has none. One that is being deleted counts only while it has an image on its way.
func listChanges(ctx context.Context, api client.Client, kind, target string) (found changes, err error) {
	var list client.ObjectList = &v1alpha1.BIOSSettingsList{}
	field := "spec.unmanagedServerRef.name"
	switch kind {
	case bmcVersion:
		list, field = &v1alpha1.BMCVersionList{}, "spec.bmcRef.name"
	case biosVersion:
		list = &v1alpha1.BIOSVersionList{}
	}
	if target != "" {
		err = listAll(ctx, api, list, client.MatchingFields{field: target})
	}
	// Kubernetes 1.30 refuses the selector.
	if target == "" || apierrors.IsBadRequest(err) {
		err = listAll(ctx, api, list)
	}
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", kind, err)
	}
	var rivals changes
	err = meta.EachListItem(list, func(item runtime.Object) error {
		switch c := changeOf(item); {
		case target != "" && c.target != target, c.GetDeletionTimestamp() != nil && !c.isFlashing():
		case c.ready.Reason == v1alpha1.ReasonConflict || c.ready.Reason == "":
			rivals = append(rivals, c)
		default:
			found = append(found, c)
		}
		return nil
	})
	return append(found, rivals...), err
}

func listAll(ctx context.Context, api client.Client, list client.ObjectList, options ...client.ListOption) error {
	return retry(ctx, mayPassInCluster, func() error {
		if err := api.List(ctx, list, options...); !meta.IsNoMatchError(err) {
			return err
		}
		return nil
	})
}
