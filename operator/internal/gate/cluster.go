package gate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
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
	// settingsNames are those of the BIOSSettings that name the host.
	settingsNames []string
	self          Process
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

// settings returns the host's BIOSSettings that are left. Those that give way to a rival come last.
func (o *objects) settings(ctx context.Context) ([]*v1alpha1.BIOSSettings, error) {
	var holders, rivals []*v1alpha1.BIOSSettings
	for _, name := range o.settingsNames {
		settings := &v1alpha1.BIOSSettings{}
		switch err := o.get(ctx, name, settings); {
		case apierrors.IsNotFound(err):
		case err != nil:
			return nil, err
		case readyOf(settings).Reason == v1alpha1.ReasonConflict || readyOf(settings).Reason == "":
			rivals = append(rivals, settings)
		default:
			holders = append(holders, settings)
		}
	}
	return append(holders, rivals...), nil
}

// readyOf returns the Ready condition, which is zero if there is none.
func readyOf(settings *v1alpha1.BIOSSettings) metav1.Condition {
	if ready := meta.FindStatusCondition(settings.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		return *ready
	}
	return metav1.Condition{}
}

// mayBeStaged reports whether a boot may change the BIOS. The operator records values before it sends them, and
// sends none once the gate is closed. So with a closed gate, false is certain. Deleted settings prove nothing.
func (o *objects) mayBeStaged(ctx context.Context) (bool, error) {
	all, err := o.settings(ctx)
	return len(all) == 0 || slices.ContainsFunc(all, func(settings *v1alpha1.BIOSSettings) bool {
		return len(settings.Status.Staged) > 0 || settings.Status.State == v1alpha1.SettingsInProgress
	}), err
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

func closeGate(host *v1alpha1.UnmanagedServer) {
	if isOpen(host) {
		delete(host.Annotations, v1alpha1.MaintenanceReadyAnnotation)
	}
	delete(host.Annotations, v1alpha1.GateOpeningAnnotation)
	delete(host.Annotations, v1alpha1.GateExpiresAnnotation)
}
