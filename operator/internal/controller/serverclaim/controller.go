// Package serverclaim binds claims to Servers, and gives the Servers back.
package serverclaim

import (
	"context"
	"errors"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=serverclaims,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=serverclaims/status;serverclaims/finalizers,verbs=update

// Cache indexes of claims.
const (
	// serverIndex files a claim under its Server's name, or under anyServer while it has none.
	serverIndex = "server"
	anyServer   = "*"
	// secretIndex files a claim under the namespace/name of each Secret that it names.
	secretIndex = "secret"
)

// Controller reconciles ServerClaims.
type Controller struct {
	Client *scope.Client
	Pace   loop.Pace

	// attempts maps a claim's key to the Server it last tried to bind. The cache may not show that binding yet.
	attempts sync.Map
	assumed  assumeCache
}

// AddTo registers the controller.
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) error {
	if err := addIndexes(ctx, mgr.GetFieldIndexer()); err != nil {
		return err
	}
	reconciler := &loop.Loop[v1alpha1.ServerClaim, *v1alpha1.ServerClaim]{
		Client: c.Client, Pace: c.Pace, Pass: c.pass,
		Gone: func(key client.ObjectKey) { c.attempts.Delete(key) },
	}
	interested := loop.EnqueueIndexed(c.Client, &v1alpha1.ServerClaimList{}, serverIndex, func(_ context.Context, object client.Object) []string {
		if whyNotFree(object.(*v1alpha1.Server)) == "" {
			return []string{object.GetName(), anyServer}
		}
		return []string{object.GetName()}
	})
	// A Server may be free of its last maintenance without any change to it.
	freed := loop.EnqueueIndexed(c.Client, &v1alpha1.ServerClaimList{}, serverIndex, func(_ context.Context, object client.Object) []string {
		return []string{object.(*v1alpha1.ServerMaintenance).Spec.ServerRef.Name, anyServer}
	})
	return reconciler.Builder(mgr).
		Watches(&v1alpha1.ServerMaintenance{}, freed).
		Watches(&v1alpha1.Server{}, interested).
		Watches(&corev1.Secret{}, loop.EnqueueIndexed(c.Client, &v1alpha1.ServerClaimList{}, secretIndex, loop.ByNamespaceAndName)).
		Owns(&v1alpha1.ServerBootConfiguration{}).
		Complete(reconciler)
}

func addIndexes(ctx context.Context, indexer client.FieldIndexer) error {
	byServer := func(object client.Object) []string {
		if ref := object.(*v1alpha1.ServerClaim).Spec.ServerRef; ref != nil {
			return []string{ref.Name}
		}
		return []string{anyServer}
	}
	bySecret := func(object client.Object) (keys []string) {
		for _, key := range secretsOf(object.(*v1alpha1.ServerClaim)) {
			keys = append(keys, key.String())
		}
		return keys
	}
	return errors.Join(
		indexer.IndexField(ctx, &v1alpha1.ServerClaim{}, serverIndex, byServer),
		indexer.IndexField(ctx, &v1alpha1.ServerClaim{}, secretIndex, bySecret),
	)
}

func secretsOf(claim *v1alpha1.ServerClaim) []client.ObjectKey {
	var keys []client.ObjectKey
	for _, ref := range []*v1alpha1.Reference{claim.Spec.IgnitionSecretRef, claim.Spec.UserDataRef} {
		if ref != nil {
			keys = append(keys, client.ObjectKey{Namespace: claim.Namespace, Name: ref.Name})
		}
	}
	return keys
}

func (c *Controller) pass(ctx context.Context, claim *v1alpha1.ServerClaim) (loop.Outcome, error) {
	if !claim.DeletionTimestamp.IsZero() {
		return loop.Deleted(), c.finalize(ctx, claim)
	}
	if err := c.Client.Patch(ctx, claim, func() { controllerutil.AddFinalizer(claim, v1alpha1.ServerClaimFinalizer) }); err != nil {
		return loop.Outcome{}, err
	}

	wasBound := claim.Status.Phase == v1alpha1.PhaseBound
	claim.Status.Phase = v1alpha1.PhaseUnbound
	server, err := c.boundServer(ctx, c.Client.Reader, claim)
	// After a move, the cache may have the claim before it has the Server.
	if err == nil && server == nil && wasBound {
		server, err = c.boundServer(ctx, c.Client.Live, claim)
	}
	if err != nil {
		return loop.Outcome{}, err
	}
	// A spec that goes bad later takes nothing away from a claim that is already bound.
	if server != nil && wasBound {
		claim.Status.Phase = v1alpha1.PhaseBound
	}
	if power := claim.Spec.Power; power != v1alpha1.PowerOn && power != v1alpha1.PowerOff {
		return loop.Wait(v1alpha1.ReasonInvalidSpec, "power is %q, and must be On or Off", power), nil
	}
	for _, key := range secretsOf(claim) {
		if err := c.Client.Get(ctx, key, &corev1.Secret{}); err != nil {
			return loop.Outcome{}, err
		}
	}
	if server == nil {
		var waiting loop.Outcome
		if server, waiting, err = c.bind(ctx, claim); server == nil {
			return waiting, err
		}
	}
	if err := c.Client.Patch(ctx, claim, func() { claim.Spec.ServerRef = &v1alpha1.Reference{Name: server.Name} }); err != nil {
		return loop.Outcome{}, err
	}
	claim.Status.SystemUUID = strings.ToLower(server.Spec.SystemUUID)
	// Maintenance and parking interrupt a binding, but do not end it.
	if server.Status.State != v1alpha1.ServerStateReserved && claim.Status.Phase != v1alpha1.PhaseBound {
		return loop.Wait(v1alpha1.ReasonWaitingForServer, "Server %q is not Reserved yet", server.Name), nil
	}

	configuration := &v1alpha1.ServerBootConfiguration{ObjectMeta: metav1.ObjectMeta{Namespace: claim.Namespace, Name: claim.Name}}
	err = c.Client.EnsureChild(ctx, claim, configuration, func() {
		configuration.Spec = v1alpha1.ServerBootConfigurationSpec{
			ServerRef:         v1alpha1.Reference{Name: server.Name},
			Image:             claim.Spec.Image,
			IgnitionSecretRef: claim.Spec.IgnitionSecretRef,
		}
	})
	if err != nil {
		return loop.Outcome{}, err
	}
	claim.Status.Phase = v1alpha1.PhaseBound
	return loop.Ready(v1alpha1.ReasonBound, "the claim holds Server %q", server.Name), nil
}

// finalize tells the Server that its claim is deleted, which is the only thing that makes it power off.
func (c *Controller) finalize(ctx context.Context, claim *v1alpha1.ServerClaim) error {
	server, err := c.boundServer(ctx, c.Client.Live, claim)
	if err != nil {
		return err
	}
	key := client.ObjectKeyFromObject(claim)
	if server != nil {
		err := c.Client.Patch(ctx, server, func() {
			metav1.SetMetaDataAnnotation(&server.ObjectMeta, v1alpha1.ClaimDeletedAnnotation, key.String())
		})
		if err != nil {
			return err
		}
	}
	if err := c.Client.DeleteChild(ctx, claim, key, &v1alpha1.ServerBootConfiguration{}); err != nil {
		return err
	}
	return c.Client.Patch(ctx, claim, func() { controllerutil.RemoveFinalizer(claim, v1alpha1.ServerClaimFinalizer) })
}
