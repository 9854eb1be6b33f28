package server

import (
	"context"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// returnDelay is how long a Server shows WaitingForRegistration before it goes back to its claim.
// Scripts and scenarios that were written for the first release wait for that reason.
const returnDelay = 2 * time.Second

// LiveClaimRef returns the claim that a Server names, or nil if it names none or that one has been deleted.
// A Server names a deleted claim until it is released, and a new claim of that name is another.
func LiveClaimRef(server *v1alpha1.Server) *v1alpha1.NamespacedReference {
	ref := server.Spec.ServerClaimRef
	if ref == nil || server.Annotations[v1alpha1.ClaimDeletedAnnotation] == ref.String() {
		return nil
	}
	return ref
}

// FormerClaim returns the live claim that held an earlier Server of this name, or nil.
// A claim may name a Server that it never got, but has a boot configuration or a systemUUID only once it was bound.
func FormerClaim(ctx context.Context, c *scope.Client, name string) (*v1alpha1.ServerClaim, error) {
	var claims v1alpha1.ServerClaimList
	if err := c.List(ctx, &claims, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	for _, claim := range claims.Items {
		if ref := claim.Spec.ServerRef; ref == nil || ref.Name != name || claim.DeletionTimestamp != nil {
			continue
		}
		var configuration v1alpha1.ServerBootConfiguration
		if err := c.Live.Get(ctx, client.ObjectKeyFromObject(&claim), &configuration); client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		if metav1.IsControlledBy(&configuration, &claim) || claim.Status.SystemUUID != "" {
			return claim.DeepCopy(), nil
		}
	}
	return nil, nil
}

// returnTo gives a Server that was created again back to its claim. Discovery would wipe the tenant's host at its next boot.
func (h *host) returnTo(ctx context.Context, claim *v1alpha1.ServerClaim) (loop.Outcome, error) {
	if held := claim.Status.SystemUUID; held != "" && !strings.EqualFold(held, h.server.Spec.SystemUUID) {
		return loop.Poll(v1alpha1.ReasonUnknownSystem,
			"claim %s held another machine under this name; if its board was replaced, annotate Server %q with %s=%s, or delete this Server once it is back",
			v1alpha1.ReferenceTo(claim), h.server.Name, v1alpha1.OperationAnnotation, v1alpha1.OperationAcceptReplacement), nil
	}
	ready := meta.FindStatusCondition(h.server.Status.Conditions, v1alpha1.ConditionReady)
	if ready == nil || ready.Reason != v1alpha1.ReasonWaitingForRegistration || h.Pace.Clock.Since(ready.LastTransitionTime.Time) < returnDelay {
		return loop.Poll(v1alpha1.ReasonWaitingForRegistration,
			"the host is not discovered again, since it serves claim %s; the server goes back to that claim", v1alpha1.ReferenceTo(claim)), nil
	}
	if err := h.readInventory(ctx); err != nil {
		return loop.Outcome{}, err
	}
	if err := h.Client.Confirm(ctx, claim); err != nil {
		return loop.Outcome{}, err
	}
	if err := h.Client.Patch(ctx, h.server, func() { h.server.Spec.ServerClaimRef = v1alpha1.ReferenceTo(claim) }); err != nil {
		return loop.Outcome{}, err
	}
	return h.enter(ctx, v1alpha1.ServerStateReserved)
}

// confirmShutdown returns [scope.ErrStale] if a claim from the cache would switch a running host off, and its owner no longer wants that.
func (h *host) confirmShutdown(ctx context.Context, claim *v1alpha1.ServerClaim) error {
	if claim.Spec.Power != v1alpha1.PowerOff || h.hardware.System.Power == v1alpha1.PowerStateOff {
		return nil
	}
	var live v1alpha1.ServerClaim
	if err := h.Client.Live.Get(ctx, client.ObjectKeyFromObject(claim), &live); err != nil {
		return err
	}
	if live.Spec.Power != v1alpha1.PowerOff {
		return scope.ErrStale
	}
	return nil
}
