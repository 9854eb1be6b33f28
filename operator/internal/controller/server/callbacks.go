package server

import (
	"cmp"
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// callbacks answers the registry.
type callbacks struct{ *Controller }

// withUUID returns nothing while the cache cannot answer; the probe reports again.
func (c callbacks) withUUID(ctx context.Context, uuid string) []v1alpha1.Server {
	var servers v1alpha1.ServerList
	if c.Client.List(ctx, &servers, client.MatchingFields{uuidIndex: uuid}) != nil {
		return nil
	}
	return servers.Items
}

func (c callbacks) Owns(ctx context.Context, uuid string) bool { return len(c.withUUID(ctx, uuid)) > 0 }

func (c callbacks) Reported(ctx context.Context, uuid string) {
	for _, server := range c.withUUID(ctx, uuid) {
		if server.Status.State != v1alpha1.ServerStateDiscovery {
			continue
		}
		select {
		case c.reported <- event.GenericEvent{Object: &server}:
		default: // polling finds the report too
		}
	}
}

func (c callbacks) Booted(ctx context.Context, uuid string) error {
	for _, server := range c.withUUID(ctx, uuid) {
		ref := cmp.Or(server.Spec.MaintenanceBootConfigurationRef, server.Spec.BootConfigurationRef)
		if ref == nil {
			continue
		}
		var configuration v1alpha1.ServerBootConfiguration
		if err := c.Client.Live.Get(ctx, ref.Key(), &configuration); err != nil {
			return err
		}
		const received = v1alpha1.ConditionBootStateReceived
		if !meta.SetStatusCondition(&configuration.Status.Conditions, metav1.Condition{Type: received, Status: metav1.ConditionTrue, Reason: received}) {
			return nil
		}
		return c.Client.UpdateStatus(ctx, &configuration)
	}
	return apierrors.NewNotFound(v1alpha1.GroupVersion.WithResource("serverbootconfigurations").GroupResource(), uuid)
}
