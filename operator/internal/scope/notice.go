package scope

import (
	"context"
	"encoding/json"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// A working instance keeps a Lease that has this label, and its [Notice] as JSON in this annotation.
const (
	noticeLabel      = v1alpha1.Group + "/instance"
	noticeAnnotation = v1alpha1.Group + "/instance-scope"
)

// Notice is what a running instance says of itself.
type Notice struct {
	Options
	// Election is the namespace/name of the lease that the instance leads by, if any.
	Election string `json:"election,omitempty"`

	// Lease is the namespace/name of the notice, and Host the pod or machine that keeps it.
	Lease string `json:"lease,omitempty"`
	Host  string `json:"host,omitempty"`
	// Version is that of the program. It is empty in the notice of a release that did not publish it.
	Version string `json:"version,omitempty"`

	Renewed time.Time `json:"-"`
	Scope   *Scope    `json:"-"`
}

// isReplicaOf reports whether an election lets only one of the two work at a time.
func (n Notice) isReplicaOf(other Notice) bool {
	return n.Election != "" && n.Election == other.Election
}

// Running returns one notice for each instance that is at work. It leaves out those that it cannot read.
func Running(ctx context.Context, reader client.Reader) ([]Notice, error) {
	var leases coordinationv1.LeaseList
	if err := reader.List(ctx, &leases, client.HasLabels{noticeLabel}); err != nil {
		return nil, err
	}
	var running []Notice
	for i := range leases.Items {
		if notice, ok := noticeIn(&leases.Items[i]); ok {
			running = withLatest(running, notice)
		}
	}
	return running, nil
}

// withLatest drops the notice of a leader that was killed, once its successor has one.
func withLatest(notices []Notice, next Notice) []Notice {
	for i, earlier := range notices {
		if earlier.isReplicaOf(next) {
			if next.Renewed.After(earlier.Renewed) {
				notices[i] = next
			}
			return notices
		}
	}
	return append(notices, next)
}

func noticeIn(lease *coordinationv1.Lease) (Notice, bool) {
	var notice Notice
	if !isRenewedWithin(lease, noticeLifetime) || json.Unmarshal([]byte(lease.Annotations[noticeAnnotation]), &notice) != nil {
		return notice, false
	}
	notice.Lease, notice.Renewed = client.ObjectKeyFromObject(lease).String(), lease.Spec.RenewTime.Time
	var err error
	notice.Scope, err = New(notice.Options)
	return notice, err == nil
}

func isRenewedWithin(lease *coordinationv1.Lease, limit time.Duration) bool {
	return lease.Spec.RenewTime != nil && time.Since(lease.Spec.RenewTime.Time) < limit
}
