// Package biossettingsset fans one template out into a BIOSSettings for each host that its selectors match.
package biossettingsset

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/biossettings"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biossettingssets,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biossettingssets/status;biossettingssets/finalizers,verbs=update
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biossettings,verbs=create;delete

// everySet is an index that files every set under one key, which is also its name.
const everySet = "every"

// Controller reconciles BIOSSettingsSets.
type Controller struct {
	Client *scope.Client
	Pace   loop.Pace
}

// AddTo registers the controller.
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) error {
	if err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.BIOSSettingsSet{}, everySet, func(client.Object) []string { return []string{everySet} }); err != nil {
		return err
	}
	// When a set is deleted, the garbage collector deletes the children, and each of those waits until it is safe.
	reconciler := &loop.Loop[v1alpha1.BIOSSettingsSet, *v1alpha1.BIOSSettingsSet]{Client: c.Client, Pace: c.Pace, Pass: c.pass, LegacyFinalizer: v1alpha1.BIOSSettingsSetFinalizer}
	all := loop.EnqueueIndexed(c.Client, &v1alpha1.BIOSSettingsSetList{}, everySet, func(context.Context, client.Object) []string { return []string{everySet} })
	relabelled := builder.WithPredicates(predicate.Or[client.Object](predicate.LabelChangedPredicate{}, predicate.AnnotationChangedPredicate{}))
	return reconciler.Builder(mgr).
		Watches(&v1alpha1.Server{}, all, relabelled).
		Watches(&v1alpha1.UnmanagedServer{}, all, relabelled).
		Watches(&v1alpha1.BIOSSettings{}, all).
		Complete(reconciler)
}

func (c *Controller) pass(ctx context.Context, set *v1alpha1.BIOSSettingsSet) (loop.Outcome, error) {
	hosts, err := c.readHosts(ctx, set)
	if err != nil {
		return loop.Outcome{}, err
	}
	var all v1alpha1.BIOSSettingsList
	if err := c.Client.List(ctx, &all); err != nil {
		return loop.Outcome{}, err
	}
	set.Status = v1alpha1.BIOSSettingsSetStatus{Conditions: set.Status.Conditions, FullyLabeledServers: int32(len(hosts.wanted))}
	unserved := maps.Clone(hosts.wanted)

	var firstErr error
	for i := range all.Items {
		child := &all.Items[i]
		delete(unserved, biossettings.HostKey(child))
		if metav1.IsControlledBy(child, set) {
			count(&set.Status, child)
			firstErr = cmp.Or(firstErr, c.updateChild(ctx, set, child, hosts))
		}
	}
	operation := v1alpha1.OperationOf(set)
	for _, key := range slices.Sorted(maps.Keys(unserved)) {
		if operation != v1alpha1.OperationIgnoreChildAndSelf {
			firstErr = cmp.Or(firstErr, c.createChild(ctx, set, unserved[key]))
		}
	}
	if firstErr == nil && (operation == v1alpha1.OperationRetryChild || operation == v1alpha1.OperationRetryChildAndSelf) {
		firstErr = c.Client.Patch(ctx, set, func() { delete(set.Annotations, v1alpha1.OperationAnnotation) })
	}

	status := set.Status
	if total := status.AvailableBIOSSettings + int32(len(unserved)); status.CompletedBIOSSettings < total {
		return loop.Wait(v1alpha1.ReasonWaitingForChildren, "%d of %d BIOSSettings are Applied", status.CompletedBIOSSettings, total), firstErr
	}
	return loop.Ready(v1alpha1.ReasonApplied, "all %d BIOSSettings are Applied", status.CompletedBIOSSettings), firstErr
}

// hosts sorts the hosts that can be seen by whether a selector matches them. The keys are [biossettings.HostKey].
type hosts struct {
	wanted   map[string]client.Object
	unwanted map[string]bool
}

func (c *Controller) readHosts(ctx context.Context, set *v1alpha1.BIOSSettingsSet) (hosts, error) {
	found := hosts{wanted: map[string]client.Object{}, unwanted: map[string]bool{}}
	for list, written := range map[client.ObjectList]*metav1.LabelSelector{
		&v1alpha1.ServerList{}: set.Spec.ServerSelector, &v1alpha1.UnmanagedServerList{}: set.Spec.UnmanagedServerSelector,
	} {
		selector, err := metav1.LabelSelectorAsSelector(written)
		if err != nil {
			return found, &access.Obstacle{Reason: v1alpha1.ReasonInvalidSpec, Message: "a selector is invalid: " + err.Error()}
		}
		if err := c.Client.List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
			return found, err
		}
		err = meta.EachListItem(list, func(item runtime.Object) error {
			if host := item.(client.Object); host.GetDeletionTimestamp() == nil && selector.Matches(labels.Set(host.GetLabels())) {
				found.wanted[biossettings.HostKey(host)] = host
			} else {
				found.unwanted[biossettings.HostKey(host)] = true
			}
			return nil
		})
		if err != nil {
			return found, err
		}
	}
	return found, nil
}

// updateChild keeps the child of a host that is not found, which may only be out of scope.
func (c *Controller) updateChild(ctx context.Context, set *v1alpha1.BIOSSettingsSet, child *v1alpha1.BIOSSettings, hosts hosts) error {
	operation := v1alpha1.OperationOf(set)
	settled := child.Status.State != v1alpha1.SettingsInProgress && operation != v1alpha1.OperationIgnoreChildAndSelf
	if settled && hosts.unwanted[biossettings.HostKey(child)] && child.DeletionTimestamp.IsZero() {
		return c.Client.Delete(ctx, child)
	}
	return c.Client.Patch(ctx, child, func() {
		if settled {
			child.Spec.BIOSSettingsTemplate = *set.Spec.BIOSSettingsTemplate.DeepCopy()
		}
		propagate(operation, child)
	})
}

// propagate passes a set's operation on, and never replaces one that the user gave the child.
func propagate(operation string, child *v1alpha1.BIOSSettings) {
	if v1alpha1.OperationOf(child) == v1alpha1.OperationIgnorePropagated {
		delete(child.Annotations, v1alpha1.OperationAnnotation)
	}
	switch {
	case v1alpha1.OperationOf(child) != "":
	case operation == v1alpha1.OperationIgnoreChild || operation == v1alpha1.OperationIgnoreChildAndSelf:
		metav1.SetMetaDataAnnotation(&child.ObjectMeta, v1alpha1.OperationAnnotation, v1alpha1.OperationIgnorePropagated)
	case child.Spec.ServerRef == nil || child.Status.State != v1alpha1.SettingsFailed:
	case operation == v1alpha1.OperationRetryChild || operation == v1alpha1.OperationRetryChildAndSelf:
		metav1.SetMetaDataAnnotation(&child.ObjectMeta, v1alpha1.OperationAnnotation, v1alpha1.OperationRetryPropagated)
	}
}

func (c *Controller) createChild(ctx context.Context, set *v1alpha1.BIOSSettingsSet, host client.Object) error {
	// The settings of a host that is being moved may be on the other side already, or still.
	if v1alpha1.IsMoving(host) {
		return nil
	}
	if err := c.Client.Confirm(ctx, host); err != nil {
		return err
	}
	spec, name := v1alpha1.BIOSSettingsSpec{BIOSSettingsTemplate: *set.Spec.BIOSSettingsTemplate.DeepCopy()}, set.Name+"-"+host.GetName()
	if _, managed := host.(*v1alpha1.Server); managed {
		spec.ServerRef = &v1alpha1.Reference{Name: host.GetName()}
	} else {
		spec.UnmanagedServerRef, name = &v1alpha1.Reference{Name: host.GetName()}, set.Name+"-unmanaged-"+host.GetName()
	}
	child := &v1alpha1.BIOSSettings{ObjectMeta: metav1.ObjectMeta{Name: shorten(name)}}
	return c.Client.EnsureChild(ctx, set, child, func() {
		if child.UID == "" {
			child.Spec = spec
			propagate(v1alpha1.OperationOf(set), child)
		}
	})
}

// shorten ends a name that is too long with a hash, so that a second attempt picks the same one.
func shorten(name string) string {
	if len(name) <= validation.DNS1123SubdomainMaxLength {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s%x", name[:validation.DNS1123SubdomainMaxLength-10], sum[:5])
}

func count(status *v1alpha1.BIOSSettingsSetStatus, child *v1alpha1.BIOSSettings) {
	status.AvailableBIOSSettings++
	switch state := child.Status.State; {
	case state == v1alpha1.SettingsInProgress:
		status.InProgressBIOSSettings++
	case child.Status.ObservedGeneration != child.Generation, state == v1alpha1.SettingsPending:
		status.PendingBIOSSettings++
	case state == v1alpha1.SettingsApplied:
		status.CompletedBIOSSettings++
	default:
		status.FailedBIOSSettings++
	}
}
