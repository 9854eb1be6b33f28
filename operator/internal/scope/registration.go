package scope

import (
	"context"
	"encoding/json"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// A working instance keeps a Lease that has this label, and its [Registration] as JSON in this annotation.
const (
	registrationLabel      = v1alpha1.Group + "/instance"
	registrationAnnotation = v1alpha1.Group + "/instance-scope"
)

// Registration is what a running instance says of itself.
type Registration struct {
	Options
	// Election is the namespace/name of the lease that the instance leads by, if any.
	Election string `json:"election,omitempty"`

	// Lease is the namespace/name of the registration, and Host the pod or machine that keeps it.
	Lease string `json:"lease,omitempty"`
	Host  string `json:"host,omitempty"`
	// Version is that of the program. It is empty in the registration of a release that did not publish it.
	Version string `json:"version,omitempty"`

	Renewed time.Time `json:"-"`
	Scope   *Scope    `json:"-"`
}

// isReplicaOf reports whether an election lets only one of the two work at a time.
func (r Registration) isReplicaOf(other Registration) bool {
	return r.Election != "" && r.Election == other.Election
}

// Running returns one registration for each instance that is at work. It leaves out those that it cannot read.
func Running(ctx context.Context, reader client.Reader) ([]Registration, error) {
	var leases coordinationv1.LeaseList
	if err := reader.List(ctx, &leases, client.HasLabels{registrationLabel}); err != nil {
		return nil, err
	}
	var running []Registration
	for i := range leases.Items {
		if registration, ok := registrationIn(&leases.Items[i]); ok {
			running = withLatest(running, registration)
		}
	}
	return running, nil
}

// withLatest drops the registration of a leader that was killed, once its successor has one.
func withLatest(registrations []Registration, next Registration) []Registration {
	for i, earlier := range registrations {
		if earlier.isReplicaOf(next) {
			if next.Renewed.After(earlier.Renewed) {
				registrations[i] = next
			}
			return registrations
		}
	}
	return append(registrations, next)
}

func registrationIn(lease *coordinationv1.Lease) (Registration, bool) {
	var registration Registration
	if !isRenewedWithin(lease, registrationLifetime) || json.Unmarshal([]byte(lease.Annotations[registrationAnnotation]), &registration) != nil {
		return registration, false
	}
	registration.Lease, registration.Renewed = client.ObjectKeyFromObject(lease).String(), lease.Spec.RenewTime.Time
	var err error
	registration.Scope, err = New(registration.Options)
	return registration, err == nil
}

func isRenewedWithin(lease *coordinationv1.Lease, limit time.Duration) bool {
	return lease.Spec.RenewTime != nil && time.Since(lease.Spec.RenewTime.Time) < limit
}
