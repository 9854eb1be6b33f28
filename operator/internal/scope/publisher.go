package scope

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/go-logr/logr"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/bmclab-dev/bmclab/operator/internal/version"
)

// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=get;list;create;update;delete

const (
	registrationRenewal  = 10 * time.Second
	registrationLifetime = 4 * registrationRenewal
	// registrationExpiry is the age at which the registration of a killed process is deleted.
	registrationExpiry = time.Hour
)

// publisher keeps the registration of an instance while it works, and warns of those that overlap it.
type publisher struct {
	registration Registration
	// text is the registration as it is published.
	text   string
	lease  *coordinationv1.Lease
	reader client.Reader
	writer client.Writer
	events events.EventRecorder
	log    logr.Logger
	warned map[string]bool
}

// Publish makes the manager publish its scope in a namespace. The address is one that no other
// process of this host has, so that a restarted process takes its own registration over.
func (c *Client) Publish(mgr manager.Manager, namespace, address string) error {
	host, err := os.Hostname()
	if err != nil {
		return err
	}
	registration := Registration{Options: c.scope.options, Host: host, Scope: c.scope}
	if c.leadership != nil {
		registration.Election = c.leadership.Describe()
	}
	// The name leaves the version out, so that an upgraded process takes its registration over too.
	identity, identityErr := json.Marshal(registration)
	registration.Version = version.String()
	text, textErr := json.Marshal(registration)
	if err := errors.Join(identityErr, textErr); err != nil {
		return err
	}
	sum := sha256.Sum256(append(identity, address...))
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{
		Namespace: namespace, Name: fmt.Sprintf("metal-operator-%x", sum[:8]),
		Labels: map[string]string{registrationLabel: "true"},
	}}
	registration.Lease = client.ObjectKeyFromObject(lease).String()
	return mgr.Add(&publisher{
		registration: registration, text: string(text), lease: lease, reader: mgr.GetAPIReader(), writer: c.writer,
		events: mgr.GetEventRecorder("metal-operator"), log: mgr.GetLogger(), warned: map[string]bool{},
	})
}

// Start never fails: an instance that may not publish can still do its work.
func (p *publisher) Start(ctx context.Context) error {
	var lastProblem string
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := errors.Join(p.renew(ctx), p.warnOfOverlaps(ctx), p.clearLitter(ctx)); err != nil && ctx.Err() == nil && err.Error() != lastProblem {
			lastProblem = err.Error()
			p.log.Error(err, "Cannot publish the scope, or compare it with others")
		}
	}, registrationRenewal)

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	_ = p.writer.Delete(ctx, p.lease) // it expires anyway
	return nil
}

func (p *publisher) renew(ctx context.Context) error {
	err := p.reader.Get(ctx, client.ObjectKeyFromObject(p.lease), p.lease)
	metav1.SetMetaDataAnnotation(&p.lease.ObjectMeta, registrationAnnotation, p.text)
	p.lease.Spec = coordinationv1.LeaseSpec{RenewTime: new(metav1.NowMicro()), LeaseDurationSeconds: new(int32(registrationLifetime.Seconds()))}
	if apierrors.IsNotFound(err) {
		p.lease.ResourceVersion, p.lease.UID = "", ""
		return p.writer.Create(ctx, p.lease)
	} else if err != nil {
		return err
	}
	return p.writer.Update(ctx, p.lease)
}

func (p *publisher) warnOfOverlaps(ctx context.Context) error {
	running, err := Running(ctx, p.reader)
	for _, other := range running {
		if other.Lease == p.registration.Lease || other.isReplicaOf(p.registration) || p.warned[other.Lease] || !p.registration.Scope.CanOverlap(other.Scope) {
			continue
		}
		p.warned[other.Lease] = true
		p.log.Info("Warning: scopes can overlap, so another running instance can own the same objects; run kubectl metal audit", "otherScope", other.Scope.String(), "otherHost", other.Host)
		p.events.Eventf(p.lease, nil, corev1.EventTypeWarning, "ScopesCanOverlap", "Publish", "%.400s can overlap %.400s", p.registration.Scope, other.Scope)
	}
	return err
}

func (p *publisher) clearLitter(ctx context.Context) error {
	var leases coordinationv1.LeaseList
	err := p.reader.List(ctx, &leases, client.InNamespace(p.lease.Namespace), client.HasLabels{registrationLabel})
	for _, lease := range leases.Items {
		if !isRenewedWithin(&lease, registrationExpiry) {
			err = errors.Join(err, client.IgnoreNotFound(p.writer.Delete(ctx, &lease)))
		}
	}
	return err
}
