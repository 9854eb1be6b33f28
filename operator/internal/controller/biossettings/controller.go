// Package biossettings applies BIOS settings to unmanaged hosts, when their gate allows.
package biossettings

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biossettings,verbs=get;list;watch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biossettings/status,verbs=update
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=unmanagedservers,verbs=get;list;watch;patch

// hostIndex files BIOSSettings under the name of their UnmanagedServer.
const hostIndex = "unmanagedServer"

// Controller reconciles BIOSSettings.
type Controller struct {
	Client *scope.Client
	Access access.UnmanagedResolver
	Pace   loop.Pace
}

// AddTo registers the controller.
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) error {
	if err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.BIOSSettings{}, hostIndex, hostNames); err != nil {
		return err
	}
	reconciler := &loop.Loop[v1alpha1.BIOSSettings, *v1alpha1.BIOSSettings]{Client: c.Client, Pace: c.Pace, Pass: c.pass}
	ofHost := loop.EnqueueIndexed(c.Client, &v1alpha1.BIOSSettingsList{}, hostIndex, loop.ByName)
	rivals := loop.EnqueueIndexed(c.Client, &v1alpha1.BIOSSettingsList{}, hostIndex, func(_ context.Context, object client.Object) []string {
		return hostNames(object)
	})
	return reconciler.Builder(mgr).
		Watches(&v1alpha1.UnmanagedServer{}, ofHost).
		Watches(&v1alpha1.BIOSSettings{}, rivals, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(reconciler)
}

func hostNames(object client.Object) []string {
	if ref := object.(*v1alpha1.BIOSSettings).Spec.UnmanagedServerRef; ref != nil {
		return []string{ref.Name}
	}
	return nil
}

func (c *Controller) pass(ctx context.Context, settings *v1alpha1.BIOSSettings) (loop.Outcome, error) {
	if !settings.DeletionTimestamp.IsZero() {
		return loop.Outcome{}, nil
	}
	status := &settings.Status
	if status.ObservedGeneration != settings.Generation {
		status.ObservedGeneration, status.State, status.FailedAttempts = settings.Generation, v1alpha1.SettingsPending, 0
	}
	if settings.Spec.UnmanagedServerRef == nil {
		return loop.Wait(v1alpha1.ReasonUnsupportedTarget, "settings are applied only to the host that unmanagedServerRef names"), nil
	}

	gate, rivals, err := c.read(ctx, settings)
	if err != nil {
		return loop.Outcome{}, err
	}
	if holder := holderOf(gate, rivals); holder.UID != settings.UID {
		status.State = v1alpha1.SettingsPending
		return loop.Wait(v1alpha1.ReasonConflict, "BIOSSettings %q holds UnmanagedServer %q", holder.Name, gate.host.Name), nil
	}
	hardware, err := c.Access.Unmanaged(ctx, gate.host)
	if err != nil {
		return loop.Outcome{}, err
	}
	outcome, err := (&job{settings: settings, gate: gate, hardware: hardware}).run(ctx)
	if err != nil {
		return loop.Outcome{}, err
	}
	// The other system reads the status as soon as the annotation is gone, so the status goes first.
	if gate.isOursFor(settings) {
		status.SpentOpening = gate.opening()
	}
	outcome.Then = gate.close
	return outcome, nil
}

// read returns the host's gate and all the settings that name the host, these among them.
//
// An opening is acted on only from live reads, the gate first: the other system
// applies the settings and then opens the gate, and the cache may show that in any order.
func (c *Controller) read(ctx context.Context, settings *v1alpha1.BIOSSettings) (gate, []v1alpha1.BIOSSettings, error) {
	g := gate{client: c.Client, host: &v1alpha1.UnmanagedServer{}}
	key := client.ObjectKey{Name: settings.Spec.UnmanagedServerRef.Name}
	if err := c.Client.Get(ctx, key, g.host); err != nil {
		return g, nil, err
	}
	var all v1alpha1.BIOSSettingsList
	if !g.isOpen() {
		err := c.Client.List(ctx, &all, client.MatchingFields{hostIndex: key.Name})
		return g, append(all.Items, *settings), err
	}

	if err := c.Client.Live.Get(ctx, key, g.host); err != nil {
		return g, nil, err
	}
	if err := c.Client.Live.List(ctx, &all); err != nil {
		return g, nil, err
	}
	if !slices.ContainsFunc(all.Items, func(live v1alpha1.BIOSSettings) bool {
		return live.UID == settings.UID && live.ResourceVersion == settings.ResourceVersion
	}) {
		return g, nil, scope.ErrStale
	}
	return g, slices.DeleteFunc(all.Items, func(other v1alpha1.BIOSSettings) bool { return !slices.Contains(hostNames(&other), key.Name) }), nil
}

// holderOf picks the one BIOSSettings that may act on a host: the one using the
// opening, else the present holder, else the oldest, else the first by name.
func holderOf(g gate, rivals []v1alpha1.BIOSSettings) v1alpha1.BIOSSettings {
	rank := func(settings *v1alpha1.BIOSSettings) int {
		ready := meta.FindStatusCondition(settings.Status.Conditions, v1alpha1.ConditionReady)
		switch {
		case !settings.DeletionTimestamp.IsZero():
			return 3
		case g.isOursFor(settings):
			return 0
		case ready != nil && ready.Reason != v1alpha1.ReasonConflict:
			return 1
		default:
			return 2
		}
	}
	return slices.MinFunc(rivals, func(a, b v1alpha1.BIOSSettings) int {
		return cmp.Or(cmp.Compare(rank(&a), rank(&b)), a.CreationTimestamp.Compare(b.CreationTimestamp.Time), strings.Compare(a.Name, b.Name))
	})
}
