package servermaintenance

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/server"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

var serverField = scope.Field{
	Path: serverIndex,
	Of:   func(object client.Object) string { return object.(*v1alpha1.ServerMaintenance).Spec.ServerRef.Name },
}

// queue is a Server with those who want it.
type queue struct {
	server *v1alpha1.Server
	// claim is nil if the Server has none, or if it cannot be seen. A namesake of a deleted one is not the Server's.
	claim *v1alpha1.ServerClaim
	// returning means that the Server was created again, and only looks unclaimed until it is back with its claim.
	returning bool
	// waiting are the maintenances that are not being deleted, the holder among them, in their order.
	waiting []v1alpha1.ServerMaintenance
}

func (c *Controller) readQueue(ctx context.Context, reader scope.Reader, maintenance *v1alpha1.ServerMaintenance) (queue, error) {
	q := queue{server: &v1alpha1.Server{}}
	if err := reader.Get(ctx, client.ObjectKey{Name: maintenance.Spec.ServerRef.Name}, q.server); err != nil {
		return q, err
	}
	if ref := server.LiveClaimRef(q.server); ref != nil {
		claim := &v1alpha1.ServerClaim{}
		if err := reader.Get(ctx, ref.Key(), claim); err == nil {
			q.claim = claim
		} else if client.IgnoreNotFound(err) != nil {
			return q, err
		}
	} else if state := q.server.Status.State; q.server.Spec.ServerClaimRef == nil && (state == "" || state == v1alpha1.ServerStateInitial) {
		former, err := server.FormerClaim(ctx, c.Client, q.server.Name)
		if err != nil {
			return q, err
		}
		q.returning = former != nil
	}
	var all v1alpha1.ServerMaintenanceList
	if err := reader.ListByField(ctx, &all, serverField, q.server.Name); err != nil {
		return q, err
	}
	q.waiting = slices.DeleteFunc(all.Items, func(m v1alpha1.ServerMaintenance) bool { return !m.DeletionTimestamp.IsZero() })
	slices.SortFunc(q.waiting, compare)
	return q, nil
}

// compare puts the higher priority first, then Enforced, then the older, then by namespace and name.
func compare(a, b v1alpha1.ServerMaintenance) int {
	lenient := func(m v1alpha1.ServerMaintenance) int {
		if m.Spec.Policy == v1alpha1.MaintenanceEnforced {
			return 0
		}
		return 1
	}
	return cmp.Or(cmp.Compare(b.Spec.Priority, a.Spec.Priority), cmp.Compare(lenient(a), lenient(b)), scope.BySeniority(&a, &b))
}

// problemWith describes a value that the schema allows, and that would silently count as none.
func problemWith(maintenance *v1alpha1.ServerMaintenance) string {
	switch spec := maintenance.Spec; {
	case spec.Policy != "" && spec.Policy != v1alpha1.MaintenanceEnforced && spec.Policy != v1alpha1.MaintenanceOwnerApproval:
		return fmt.Sprintf("policy is %q, and must be OwnerApproval or Enforced", spec.Policy)
	case spec.ServerPower != "" && spec.ServerPower != v1alpha1.PowerOn && spec.ServerPower != v1alpha1.PowerOff:
		return fmt.Sprintf("serverPower is %q, and must be On or Off", spec.ServerPower)
	}
	return ""
}

// isEligible reports whether a maintenance may take the Server. A claim that cannot be seen has not approved.
func (q queue) isEligible(maintenance *v1alpha1.ServerMaintenance) bool {
	if problemWith(maintenance) != "" {
		return false
	}
	if q.returning || access.HandsOff(q.server) != nil {
		return false
	}
	if q.server.Spec.ServerClaimRef == nil || maintenance.Spec.Policy == v1alpha1.MaintenanceEnforced {
		return true
	}
	if q.claim == nil || maintenance.Spec.Policy != v1alpha1.MaintenanceOwnerApproval {
		return false
	}
	_, approved := q.claim.Labels[v1alpha1.MaintenanceApprovedLabel]
	return approved
}

// next returns the first eligible maintenance, or nil.
func (q queue) next() *v1alpha1.ServerMaintenance {
	if i := slices.IndexFunc(q.waiting, func(m v1alpha1.ServerMaintenance) bool { return q.isEligible(&m) }); i >= 0 {
		return &q.waiting[i]
	}
	return nil
}

// isTurnOf reports whether the Server is free for a maintenance.
func (q queue) isTurnOf(maintenance *v1alpha1.ServerMaintenance) bool {
	next := q.next()
	return q.server.Spec.ServerMaintenanceRef == nil && next != nil && next.UID == maintenance.UID
}

// heir returns the maintenance to hand the Server to, or nil. One that has no finalizer yet could vanish and leave the lock taken.
func (q queue) heir() *v1alpha1.NamespacedReference {
	if next := q.next(); next != nil && controllerutil.ContainsFinalizer(next, v1alpha1.ServerMaintenanceFinalizer) {
		return v1alpha1.ReferenceTo(next)
	}
	return nil
}
