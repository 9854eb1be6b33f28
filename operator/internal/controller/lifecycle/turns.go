package lifecycle

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// place is where a kind stands in the queue at a gate.
//
// A change has had its turn once its status records the opening as spent, or the opening is named for a later one.
// The last in the queue closes the gate.
type place int

const (
	bmcFirmware place = iota
	biosFirmware
	biosSettings
	pastTheLast
)

// waiter is what the queue needs to know of a change.
type waiter struct {
	place place
	// target is the name of its BMC or its unmanaged host.
	target string
	spent  []string
	flash  *v1alpha1.Flash
}

func waiterOf(change client.Object) waiter {
	name := func(ref *v1alpha1.Reference) string { return cmp.Or(ref, &v1alpha1.Reference{}).Name }
	switch o := change.(type) {
	case *v1alpha1.BMCVersion:
		return waiter{bmcFirmware, name(o.Spec.BMCRef), o.Status.SpentOpenings, o.Status.Flash}
	case *v1alpha1.BIOSVersion:
		return waiter{biosFirmware, name(o.Spec.UnmanagedServerRef), o.Status.SpentOpenings, o.Status.Flash}
	case *v1alpha1.BIOSSettings:
		return waiter{place: biosSettings, target: name(o.Spec.UnmanagedServerRef), spent: []string{o.Status.SpentOpening}}
	}
	return waiter{place: pastTheLast}
}

func spentBy(change client.Object) []string { return waiterOf(change).spent }

// TurnChanged passes the events of a change that may end its turn, or its part in the queue.
var TurnChanged = predicate.Or(loop.SpecOrMetadataChanged, predicate.Funcs{UpdateFunc: func(update event.UpdateEvent) bool {
	before, after := update.ObjectOld.(Object), update.ObjectNew.(Object)
	return !slices.Equal(spentBy(before), spentBy(after)) || reasonOf(before) != reasonOf(after)
}})

func reasonOf(change Object) string {
	if ready := meta.FindStatusCondition(*change.ConditionList(), v1alpha1.ConditionReady); ready != nil {
		return ready.Reason
	}
	return ""
}

// readQueue finds out whether another change comes first. Only a named opening can be a later one's.
func (g *Gate) readQueue(ctx context.Context) error {
	own := waiterOf(g.change).place
	queue, err := g.queue(ctx, func(other place) bool { return other < own || other > own && g.Opening() != "" })
	for _, other := range queue {
		if waiterOf(other).place == biosFirmware && waiterOf(other).flash.IsUnderWay() {
			g.staged = other
		}
	}
	if i := slices.IndexFunc(queue, func(other Object) bool { return g.IsTakenBy(other) }); i >= 0 {
		if queue = queue[i:]; waiterOf(queue[0]).place > own {
			g.ahead = queue[0]
			return err
		}
	}
	if i := slices.IndexFunc(queue, func(other Object) bool { return waiterOf(other).place < own && !g.isSpentBy(other) }); i >= 0 {
		g.ahead = queue[i]
	}
	return err
}

func (g *Gate) isWantedByOthers(ctx context.Context) (bool, error) {
	if !g.IsOpen() || g.ahead != nil {
		return g.IsOpen(), nil
	}
	later, err := g.queue(ctx, func(other place) bool { return other > waiterOf(g.change).place })
	return len(later) > 0, err
}

// queue reads the changes at some places from the API server, in their order. It leaves out those that would never answer.
func (g *Gate) queue(ctx context.Context, wanted func(place) bool) (queue []Object, err error) {
	read := func(at place, list client.ObjectList, path, target string) {
		if err == nil && wanted(at) {
			field := scope.Field{Path: path, Of: func(object client.Object) string { return waiterOf(object).target }}
			err = g.Client.Live.ListByField(ctx, list, field, target)
			queue = append(queue, scope.ItemsOf[Object](list)...)
		}
	}
	bmcs, err := g.BMCs.BMCs(ctx, g.Host)
	for _, object := range bmcs {
		read(bmcFirmware, &v1alpha1.BMCVersionList{}, "spec.bmcRef.name", object.Name)
	}
	read(biosFirmware, &v1alpha1.BIOSVersionList{}, "spec.unmanagedServerRef.name", g.Host.Name)
	read(biosSettings, &v1alpha1.BIOSSettingsList{}, "spec.unmanagedServerRef.name", g.Host.Name)
	return slices.DeleteFunc(queue, func(change Object) bool {
		// Whatever else is true of it, the gate must stay open while it may be writing.
		if g.IsTakenBy(change) && waiterOf(change).flash.IsUnderWay() {
			return false
		}
		return change.GetDeletionTimestamp() != nil || access.Suspension(change) != nil || reasonOf(change) == v1alpha1.ReasonConflict
	}), err
}

// Waiting is the outcome of a change that the gate does not admit. What says what an opening would be for.
func (g *Gate) Waiting(status Status, what, warning string) loop.Outcome {
	if g.ahead != nil && waiterOf(g.ahead).place < waiterOf(g.change).place && !g.HasExpired() {
		return status.Pending(v1alpha1.ReasonWaitingForTurn, "%s %q uses the gate of UnmanagedServer %q first",
			scope.KindOf(g.ahead), g.ahead.GetName(), g.Host.Name)
	}
	return status.Pending(v1alpha1.ReasonWaitingForGate, "to %.1500s, annotate UnmanagedServer %q with %s=true%s",
		what, g.Host.Name, v1alpha1.MaintenanceReadyAnnotation, warning)
}

// StagedBIOS returns the name of a BIOSVersion that has had its turn and awaits the host's boot, or nothing.
func (g *Gate) StagedBIOS() string {
	if g.staged == nil || g.ahead != nil {
		return ""
	}
	return g.staged.GetName()
}
