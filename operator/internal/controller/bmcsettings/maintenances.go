package bmcsettings

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// namedMaintenances returns the maintenances that the spec names.
func (j *job) namedMaintenances(ctx context.Context) ([]*v1alpha1.ServerMaintenance, error) {
	var named []*v1alpha1.ServerMaintenance
	for _, item := range j.settings.Spec.ServerMaintenanceRefs {
		if item.ServerMaintenanceRef != nil {
			named = append(named, &v1alpha1.ServerMaintenance{})
			if err := j.Client.Get(ctx, item.ServerMaintenanceRef.Key(), named[len(named)-1]); err != nil {
				return nil, err
			}
		}
	}
	return named, nil
}

// holdServers returns an outcome while any Server of the BMC is not in its maintenance.
func (j *job) holdServers(ctx context.Context) (waiting loop.Outcome, err error) {
	named, err := j.namedMaintenances(ctx)
	if err != nil {
		return waiting, err
	}
	servers, err := j.Access.Servers(ctx, j.bmc)
	if err != nil {
		return waiting, err
	}
	for _, server := range servers {
		var maintenance *v1alpha1.ServerMaintenance
		if i := slices.IndexFunc(named, func(m *v1alpha1.ServerMaintenance) bool { return m.Spec.ServerRef.Name == server.Name }); i >= 0 {
			maintenance = named[i]
		} else if maintenance, err = j.ensureMaintenance(ctx, server.Name); err != nil {
			return waiting, err
		}
		if waiting.Reason == "" && (maintenance.Status.State != v1alpha1.MaintenanceInMaintenance || maintenance.DeletionTimestamp != nil) {
			waiting = loop.Wait(v1alpha1.ReasonWaitingForMaintenance,
				"ServerMaintenance %s does not hold Server %q yet; its Ready condition says why", v1alpha1.ReferenceTo(maintenance), server.Name)
		}
	}
	if waiting.Reason != "" {
		return waiting, nil
	}
	return loop.Continue(), j.Access.ConfirmServers(ctx, j.bmc, servers)
}

func (j *job) ensureMaintenance(ctx context.Context, server string) (*v1alpha1.ServerMaintenance, error) {
	sum := sha256.Sum256([]byte(j.settings.Name + "/" + server))
	maintenance := &v1alpha1.ServerMaintenance{ObjectMeta: metav1.ObjectMeta{Namespace: j.Namespace, Name: fmt.Sprintf("bmc-settings-%x", sum[:5])}}
	return maintenance, j.Client.EnsureChild(ctx, j.settings, maintenance, func() {
		maintenance.Spec.ServerRef, maintenance.Spec.Policy = v1alpha1.Reference{Name: server}, j.settings.Spec.ServerMaintenancePolicy
		maintenance.Spec.ServerPower = cmp.Or(maintenance.Spec.ServerPower, v1alpha1.PowerOn)
	})
}

// endMaintenances deletes those that the settings own. metal-operator also listed these in the spec, where they would dangle.
func (c *Controller) endMaintenances(ctx context.Context, reader scope.Reader, settings *v1alpha1.BMCSettings) error {
	var all v1alpha1.ServerMaintenanceList
	if err := reader.List(ctx, &all, client.InNamespace(c.Namespace)); err != nil {
		return err
	}
	for _, maintenance := range all.Items {
		if !metav1.IsControlledBy(&maintenance, settings) || maintenance.DeletionTimestamp != nil {
			continue
		}
		err := c.Client.Patch(ctx, settings, func() {
			settings.Spec.ServerMaintenanceRefs = slices.DeleteFunc(settings.Spec.ServerMaintenanceRefs, func(item v1alpha1.ServerMaintenanceRefItem) bool {
				return item.ServerMaintenanceRef.Names(&maintenance)
			})
		})
		if err != nil {
			return err
		}
		if err := c.Client.Delete(ctx, &maintenance); err != nil {
			return err
		}
	}
	return nil
}
