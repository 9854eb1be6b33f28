package gate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
)

// errTakenOver ends a run whose record is gone or another's. Such a run touches nothing more.
var errTakenOver = errors.New("another run has taken the host over, or its annotation " +
	v1alpha1.GateRunAnnotation + " was removed")

// objects is one host's side in Kubernetes. Every read goes to the API server, so none is older than the one before.
type objects struct {
	api  client.Client
	name string
	// bmc is the name of the host's BMC object, if it has one.
	bmc  string
	self Process
	// claimed means that this run has stored its record.
	claimed bool
}

func mayPassInCluster(err error) bool {
	_, answered := errors.AsType[*apierrors.StatusError](err)
	return !answered || apierrors.IsInternalError(err) || apierrors.IsServiceUnavailable(err) ||
		apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err) || apierrors.IsTooManyRequests(err)
}

func (o *objects) get(ctx context.Context, name string, object client.Object) error {
	return retry(ctx, mayPassInCluster, func() error { return o.api.Get(ctx, client.ObjectKey{Name: name}, object) })
}

// server reads the host. Once the host is claimed, it fails unless the claim stands.
func (o *objects) server(ctx context.Context) (*v1alpha1.UnmanagedServer, error) {
	host := &v1alpha1.UnmanagedServer{}
	if err := o.get(ctx, o.name, host); err != nil {
		return nil, err
	}
	if o.claimed && !o.isOurs(host) {
		return nil, errTakenOver
	}
	return host, nil
}

func (o *objects) isOurs(host *v1alpha1.UnmanagedServer) bool {
	stored, _ := recordOf(host)
	return stored != nil && stored.Holder == o.self
}

// host reads the host and its BMC, and fails if the operator would keep its hands off either.
func (o *objects) host(ctx context.Context) (host Host, err error) {
	if host.UnmanagedServer, err = o.server(ctx); err != nil {
		return host, err
	}
	if err := checkNotSuspended("UnmanagedServer", host.UnmanagedServer); err != nil || host.Spec.BMCRef == nil {
		return host, err
	}
	host.BMC = &v1alpha1.BMC{}
	if err := o.get(ctx, host.Spec.BMCRef.Name, host.BMC); err != nil {
		return host, err
	}
	return host, checkNotSuspended("BMC", host.BMC)
}

func checkNotSuspended(kind string, object metav1.Object) error {
	switch operation := v1alpha1.OperationOf(object); {
	case access.IsHeldByMove(object):
		return fmt.Errorf("%s/%s is being moved to another instance", kind, object.GetName())
	case operation == v1alpha1.OperationIgnore || operation == v1alpha1.OperationIgnorePropagated:
		return fmt.Errorf("%s/%s has the operation %s", kind, object.GetName(), operation)
	}
	return nil
}

// changes reads those of the host anew, since a set may add one at any time.
func (o *objects) changes(ctx context.Context) (all changes, err error) {
	for _, kind := range changeKinds {
		target := o.name
		if kind == bmcVersion {
			target = o.bmc
		}
		if target == "" {
			continue
		}
		found, err := listChanges(ctx, o.api, kind, target)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// edit changes the host's annotations, with an optimistic lock. The change may be called again.
func (o *objects) edit(ctx context.Context, change func(*v1alpha1.UnmanagedServer) error) error {
	var refusal error
	mayPass := func(err error) bool { return refusal == nil && (apierrors.IsConflict(err) || mayPassInCluster(err)) }
	return retry(ctx, mayPass, func() error {
		var host *v1alpha1.UnmanagedServer
		if host, refusal = o.server(ctx); refusal != nil {
			return refusal
		}
		before := host.DeepCopy()
		if refusal = change(host); refusal != nil {
			return refusal
		}
		return o.api.Patch(ctx, host, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	})
}

func setRecord(host *v1alpha1.UnmanagedServer, r record) error {
	text, err := json.Marshal(r)
	metav1.SetMetaDataAnnotation(&host.ObjectMeta, v1alpha1.GateRunAnnotation, string(text))
	return err
}

func isOpen(host *v1alpha1.UnmanagedServer) bool {
	return host.Annotations[v1alpha1.MaintenanceReadyAnnotation] == "true"
}

func hasExpired(host *v1alpha1.UnmanagedServer) bool {
	text, limited := host.Annotations[v1alpha1.GateExpiresAnnotation]
	expiry, err := time.Parse(time.RFC3339, text)
	return limited && (err != nil || time.Now().After(expiry))
}

// openGate makes a new opening, which the operator will not use after its expiry even if nobody is left to close it.
func openGate(host *v1alpha1.UnmanagedServer, expiry time.Time) {
	closeGate(host)
	metav1.SetMetaDataAnnotation(&host.ObjectMeta, v1alpha1.MaintenanceReadyAnnotation, "true")
	metav1.SetMetaDataAnnotation(&host.ObjectMeta, v1alpha1.GateExpiresAnnotation, expiry.UTC().Format(time.RFC3339Nano))
}

// expireGate leaves a gate open, and makes it admit nothing more, whatever the operator's clock says.
func expireGate(host *v1alpha1.UnmanagedServer) {
	metav1.SetMetaDataAnnotation(&host.ObjectMeta, v1alpha1.GateExpiresAnnotation, time.Unix(0, 0).UTC().Format(time.RFC3339))
}

func closeGate(host *v1alpha1.UnmanagedServer) {
	if isOpen(host) {
		delete(host.Annotations, v1alpha1.MaintenanceReadyAnnotation)
	}
	delete(host.Annotations, v1alpha1.GateOpeningAnnotation)
	delete(host.Annotations, v1alpha1.GateExpiresAnnotation)
}
