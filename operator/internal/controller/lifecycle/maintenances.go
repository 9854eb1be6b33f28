package lifecycle

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// changeIndex files a maintenance under the UID of the change that owns it, and of the one that reboots through it.
const changeIndex = "change"

// AddIndex registers what the lifecycle looks up in the cache.
func AddIndex(ctx context.Context, indexer client.FieldIndexer) error {
	for _, kind := range []client.Object{&v1alpha1.BIOSSettings{}, &v1alpha1.BIOSVersion{}, &v1alpha1.BMCVersion{}} {
		if err := indexer.IndexField(ctx, kind, TargetIndex, func(object client.Object) []string { return []string{TargetKey(object)} }); err != nil {
			return err
		}
	}
	return indexer.IndexField(ctx, &v1alpha1.ServerMaintenance{}, changeIndex, func(object client.Object) (uids []string) {
		if owner := metav1.GetControllerOf(object); owner != nil {
			uids = append(uids, string(owner.UID))
		}
		if uid, _, rebooting := strings.Cut(object.GetAnnotations()[v1alpha1.RebootAnnotation], "/"); rebooting {
			uids = append(uids, uid)
		}
		return uids
	})
}

// Hosts finds the Servers of a BMC. [access.Directory] is one.
type Hosts interface {
	Servers(context.Context, client.Object) ([]v1alpha1.Server, error)
	ConfirmServers(context.Context, *v1alpha1.BMC, []v1alpha1.Server) error
}

// MaintenanceFields says under which maintenances a change is made.
type MaintenanceFields struct {
	// Named has those that the spec names. They are used and never deleted, unless the change owns them.
	Named []v1alpha1.NamespacedReference
	// Unname takes one out of the spec.
	Unname func(*v1alpha1.ServerMaintenance)
	// Policy is that of the maintenance that is created for a Server which has no named one, and OwnName its name.
	Policy  v1alpha1.MaintenancePolicy
	OwnName func(server string) string
}

// OneMaintenance is the [MaintenanceFields] of a change of one Server. Its own maintenance has its name.
func OneMaintenance(change client.Object, policy v1alpha1.MaintenancePolicy, named **v1alpha1.NamespacedReference) MaintenanceFields {
	fields := MaintenanceFields{
		Policy:  policy,
		OwnName: func(string) string { return change.GetName() },
		Unname: func(maintenance *v1alpha1.ServerMaintenance) {
			if (*named).Names(maintenance) {
				*named = nil
			}
		},
	}
	if *named != nil {
		fields.Named = append(fields.Named, **named)
	}
	return fields
}

// HashedNames is the OwnName of a change of several Servers.
func HashedNames(prefix string, change client.Object) func(server string) string {
	return func(server string) string {
		sum := sha256.Sum256([]byte(change.GetName() + "/" + server))
		return fmt.Sprintf("%s-%x", prefix, sum[:5])
	}
}

func (r *Run) servers(ctx context.Context) ([]v1alpha1.Server, error) {
	switch target := r.Target.(type) {
	case *v1alpha1.Server:
		return []v1alpha1.Server{*target}, nil
	case *v1alpha1.UnmanagedServer:
		return nil, nil
	}
	return r.Hosts.Servers(ctx, r.Target)
}

func (r *Run) ownKey(server string) client.ObjectKey {
	return client.ObjectKey{Namespace: r.Namespace, Name: r.Maintenances.OwnName(server)}
}

// Holds reports whether a Server is in the maintenance that the change would use for it.
func (r *Run) Holds(server *v1alpha1.Server) bool {
	ref := server.Spec.ServerMaintenanceRef
	return ref != nil && (slices.Contains(r.Maintenances.Named, *ref) || len(r.Maintenances.Named) == 0 && ref.Key() == r.ownKey(server.Name))
}

// openWindow is the [Window] of managed hosts. It continues once each Server of the target is in its maintenance.
func (r *Run) openWindow(ctx context.Context, due Due) (loop.Outcome, error) {
	if err := access.HandsOff(r.Target); err != nil {
		return loop.Outcome{}, err
	}
	if r.Gated != nil {
		if outcome, err := r.Gated(ctx, due); outcome.EndsPass() || err != nil {
			return outcome, err
		}
	}
	servers, err := r.servers(ctx)
	if err != nil {
		return loop.Outcome{}, err
	}
	named, err := r.namedMaintenances(ctx, servers)
	if err != nil {
		return loop.Outcome{}, err
	}
	outcome := loop.Continue()
	r.held = nil
	for _, server := range servers {
		maintenance, err := r.maintenanceFor(ctx, server.Name, named)
		if err != nil {
			return loop.Outcome{}, err
		}
		r.held = append(r.held, maintenance)
		if !outcome.EndsPass() && !isHolding(maintenance, &server) {
			outcome = loop.Wait(v1alpha1.ReasonWaitingForMaintenance,
				"ServerMaintenance %s does not hold Server %q yet; its Ready condition says why", v1alpha1.ReferenceTo(maintenance), server.Name)
		}
	}
	if object, ok := r.Target.(*v1alpha1.BMC); ok && !outcome.EndsPass() {
		err = r.Hosts.ConfirmServers(ctx, object, servers)
	}
	return r.InProgress(outcome), err
}

// ConfirmWindow returns [scope.ErrStale] if a maintenance of the open window is no longer as the cache had it.
func (r *Run) ConfirmWindow(ctx context.Context) error {
	for _, maintenance := range r.held {
		if err := r.Client.Confirm(ctx, maintenance); err != nil {
			return err
		}
	}
	return nil
}

func isHolding(maintenance *v1alpha1.ServerMaintenance, server *v1alpha1.Server) bool {
	return server.Spec.ServerMaintenanceRef.Names(maintenance) &&
		maintenance.Status.State == v1alpha1.MaintenanceInMaintenance && maintenance.DeletionTimestamp == nil
}

// namedMaintenances leaves out a missing one that has the name of the change's own, since that is created.
func (r *Run) namedMaintenances(ctx context.Context, servers []v1alpha1.Server) ([]*v1alpha1.ServerMaintenance, error) {
	var named []*v1alpha1.ServerMaintenance
	for _, ref := range r.Maintenances.Named {
		maintenance := &v1alpha1.ServerMaintenance{}
		err := r.Client.Get(ctx, ref.Key(), maintenance)
		isOwn := slices.ContainsFunc(servers, func(server v1alpha1.Server) bool { return r.ownKey(server.Name) == ref.Key() })
		switch {
		case isOwn && (apierrors.IsNotFound(err) || metav1.IsControlledBy(maintenance, r.Object)):
		case err != nil:
			return nil, err
		default:
			named = append(named, maintenance)
		}
	}
	return named, nil
}

// maintenanceFor creates the change's own, unless the spec names one. A change of one Server never does both.
func (r *Run) maintenanceFor(ctx context.Context, server string, named []*v1alpha1.ServerMaintenance) (*v1alpha1.ServerMaintenance, error) {
	_, ofOneServer := r.Target.(*v1alpha1.Server)
	if i := slices.IndexFunc(named, func(m *v1alpha1.ServerMaintenance) bool { return ofOneServer || m.Spec.ServerRef.Name == server }); i >= 0 {
		return named[i], nil
	}
	key := r.ownKey(server)
	own := &v1alpha1.ServerMaintenance{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	return own, r.Client.EnsureChild(ctx, r.Object, own, func() {
		own.Spec.ServerRef, own.Spec.Policy = v1alpha1.Reference{Name: server}, r.Maintenances.Policy
		own.Spec.ServerPower = cmp.Or(own.Spec.ServerPower, v1alpha1.PowerOn)
	})
}

// releaseServers calls off each reboot that is no longer wanted, and ends the change's own maintenances:
// all of them, or only those that another has replaced.
func (r *Run) releaseServers(ctx context.Context, maintenances []v1alpha1.ServerMaintenance, all bool) error {
	for _, maintenance := range maintenances {
		var err error
		switch {
		case maintenance.DeletionTimestamp != nil:
		case metav1.IsControlledBy(&maintenance, r.Object) && (all || r.isReplaced(&maintenance)):
			err = r.endMaintenance(ctx, &maintenance)
		case r.hasUnwantedReboot(&maintenance):
			err = r.setPower(ctx, &maintenance, v1alpha1.PowerOn, "")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isReplaced reports whether this pass has chosen another maintenance for the same Server.
func (r *Run) isReplaced(own *v1alpha1.ServerMaintenance) bool {
	return slices.ContainsFunc(r.held, func(used *v1alpha1.ServerMaintenance) bool {
		return used.Spec.ServerRef == own.Spec.ServerRef && used.UID != own.UID
	})
}

// endMaintenance first takes it out of the spec, where metal-operator listed its own, and where it would dangle.
func (r *Run) endMaintenance(ctx context.Context, maintenance *v1alpha1.ServerMaintenance) error {
	if client.ObjectKeyFromObject(maintenance) != r.ownKey(maintenance.Spec.ServerRef.Name) {
		if err := r.Client.Patch(ctx, r.Object, func() { r.Maintenances.Unname(maintenance) }); err != nil {
			return err
		}
	}
	return r.Client.Delete(ctx, maintenance)
}
