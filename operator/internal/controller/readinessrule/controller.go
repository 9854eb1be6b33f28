// Package readinessrule keeps a ServerReadinessRule's taint on the Servers that do not meet it.
package readinessrule

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=serverreadinessrules,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=serverreadinessrules/status,verbs=update

// everyRule is an index that files every rule under one key, which is also its name.
const everyRule = "every"

// Controller reconciles ServerReadinessRules.
type Controller struct {
	Client *scope.Client
	Pace   loop.Pace
}

// AddTo registers the controller.
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) error {
	oneKey := func(client.Object) []string { return []string{everyRule} }
	if err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.ServerReadinessRule{}, everyRule, oneKey); err != nil {
		return err
	}
	reconciler := &loop.Loop[v1alpha1.ServerReadinessRule, *v1alpha1.ServerReadinessRule]{
		Client: c.Client, Pace: c.Pace, Pass: c.pass,
	}
	all := loop.EnqueueIndexed(c.Client, &v1alpha1.ServerReadinessRuleList{}, everyRule,
		func(_ context.Context, changed client.Object) []string { return oneKey(changed) })
	return reconciler.Builder(mgr).
		Watches(&v1alpha1.Server{}, all, builder.WithPredicates(predicate.Or(loop.SpecOrMetadataChanged, conditionsChanged))).
		Complete(reconciler)
}

var conditionsChanged predicate.Predicate = predicate.Funcs{UpdateFunc: func(update event.UpdateEvent) bool {
	before, after := update.ObjectOld.(*v1alpha1.Server), update.ObjectNew.(*v1alpha1.Server)
	return !slices.EqualFunc(before.Status.Conditions, after.Status.Conditions, func(a, b metav1.Condition) bool {
		return a.Type == b.Type && a.Status == b.Status
	})
}}

func (c *Controller) pass(ctx context.Context, object *v1alpha1.ServerReadinessRule) (loop.Outcome, error) {
	r, invalid := parse(object)
	if r.DeletionTimestamp != nil {
		return c.finalize(ctx, r)
	}
	if invalid != nil {
		return loop.Wait(v1alpha1.ReasonInvalidSpec, "serverSelector: %s", invalid), nil
	}
	if !controllerutil.ContainsFinalizer(object, v1alpha1.ServerReadinessRuleFinalizer) {
		if err := c.markRecorded(ctx, r); err != nil {
			return loop.Outcome{}, err
		}
	}
	var servers v1alpha1.ServerList
	if err := c.Client.List(ctx, &servers, client.UnsafeDisableDeepCopy); err != nil {
		return loop.Outcome{}, err
	}
	if err := c.enforceOnAll(ctx, r, servers.Items); err != nil {
		return loop.Outcome{}, err
	}
	var selected, tainted int
	for i := range servers.Items {
		if server := &servers.Items[i]; r.selects(server) {
			selected++
			if r.wantsTaintOn(server) {
				tainted++
			}
		}
	}
	return loop.Ready(v1alpha1.ReasonEnforced, "%d of %d Servers do not meet the rule, and are tainted", tainted, selected),
		c.markRecorded(ctx, r)
}

// markRecorded adds the finalizer, and notes that there is no taint of metal-operator's left to adopt.
func (c *Controller) markRecorded(ctx context.Context, r rule) error {
	return c.Client.Patch(ctx, r.ServerReadinessRule, func() {
		controllerutil.AddFinalizer(r.ServerReadinessRule, v1alpha1.ServerReadinessRuleFinalizer)
		metav1.SetMetaDataAnnotation(&r.ObjectMeta, v1alpha1.TaintsRecordedAnnotation, "true")
	})
}

// enforceOnAll goes on after a Server that it cannot change, so that one holds no other up. It leaves servers as they are.
func (c *Controller) enforceOnAll(ctx context.Context, r rule, servers []v1alpha1.Server) error {
	slices.SortFunc(servers, func(a, b v1alpha1.Server) int { return cmp.Compare(a.Name, b.Name) })
	var firstErr, firstHold error
	for i := range servers {
		cached := &servers[i]
		if !r.wouldChange(cached) {
			continue
		}
		if hold := r.holdOn(cached); hold != nil {
			firstHold = cmp.Or(firstHold, hold)
			continue
		}
		server := cached.DeepCopy()
		firstErr = cmp.Or(firstErr, c.Client.Patch(ctx, server, func() { r.enforce(server) }))
	}
	return cmp.Or(firstErr, firstHold)
}

// wouldChange copies no more of a Server than [rule.enforce] writes to.
func (r rule) wouldChange(server *v1alpha1.Server) bool {
	after := *server
	after.Annotations, after.Spec.Taints = maps.Clone(server.Annotations), slices.Clone(server.Spec.Taints)
	r.enforce(&after)
	return !maps.Equal(after.Annotations, server.Annotations) || !equality.Semantic.DeepEqual(after.Spec.Taints, server.Spec.Taints)
}

// holdOn says why a Server is to be left as it is. A deleted rule tidies up after itself on an ignored one too.
func (r rule) holdOn(server *v1alpha1.Server) error {
	switch {
	case access.IsHeldByMove(server):
		return &access.Obstacle{Reason: v1alpha1.ReasonMoving, Message: "Server/" + server.Name + " is being moved to another scope"}
	case r.DeletionTimestamp != nil:
		return nil
	}
	return access.Suspension(server)
}

func (c *Controller) finalize(ctx context.Context, r rule) (loop.Outcome, error) {
	if !controllerutil.ContainsFinalizer(r.ServerReadinessRule, v1alpha1.ServerReadinessRuleFinalizer) {
		return loop.Deleted(), nil
	}
	// The cache may lack a taint that was only just set.
	var servers v1alpha1.ServerList
	if err := c.Client.Live.List(ctx, &servers); err != nil {
		return loop.Outcome{}, err
	}
	if err := c.enforceOnAll(ctx, r, servers.Items); err != nil {
		return loop.Outcome{}, err
	}
	return loop.Deleted(), c.Client.Patch(ctx, r.ServerReadinessRule, func() {
		controllerutil.RemoveFinalizer(r.ServerReadinessRule, v1alpha1.ServerReadinessRuleFinalizer)
	})
}
