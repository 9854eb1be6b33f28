package serverclaim

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/readinessrule"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/server"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// boundServer returns the Server that already names the claim, or nil.
func (c *Controller) boundServer(ctx context.Context, reader scope.Reader, claim *v1alpha1.ServerClaim) (*v1alpha1.Server, error) {
	key := client.ObjectKeyFromObject(claim)
	holds := func(s v1alpha1.Server) bool { return server.LiveClaimRef(&s).Names(claim) }
	var name string
	if claim.Spec.ServerRef != nil {
		name = claim.Spec.ServerRef.Name
		c.attempts.Delete(key)
	} else if attempt, ok := c.attempts.Load(key); ok {
		name, reader = attempt.(string), c.Client.Live
	} else {
		var servers v1alpha1.ServerList
		err := c.Client.List(ctx, &servers, client.MatchingFields{server.ClaimIndex: key.String()})
		index := slices.IndexFunc(servers.Items, holds)
		if index < 0 {
			return nil, err
		}
		name, reader = servers.Items[index].Name, c.Client.Live
	}
	var found v1alpha1.Server
	if err := reader.Get(ctx, client.ObjectKey{Name: name}, &found); err != nil || !holds(found) {
		return nil, client.IgnoreNotFound(err)
	}
	// To a claim that has never had it, the cache may show it as it was for that earlier claim.
	if claim.Spec.ServerRef != nil && claim.Status.SystemUUID == "" {
		if err := c.Client.Live.Get(ctx, client.ObjectKey{Name: name}, &found); err != nil || !holds(found) {
			return nil, client.IgnoreNotFound(err)
		}
	}
	return &found, nil
}

// bind takes a Server by compare-and-swap. If there is none to take, the outcome says why.
func (c *Controller) bind(ctx context.Context, claim *v1alpha1.ServerClaim) (*v1alpha1.Server, loop.Outcome, error) {
	selector := labels.Everything()
	if claim.Spec.ServerSelector != nil {
		var err error
		if selector, err = metav1.LabelSelectorAsSelector(claim.Spec.ServerSelector); err != nil {
			return nil, loop.Wait(v1alpha1.ReasonInvalidSpec, "serverSelector: %s", err), nil
		}
	}

	var maintenances v1alpha1.ServerMaintenanceList
	if err := c.Client.List(ctx, &maintenances, client.UnsafeDisableDeepCopy); err != nil {
		return nil, loop.Outcome{}, err
	}
	var rules v1alpha1.ServerReadinessRuleList
	if err := c.Client.List(ctx, &rules, client.UnsafeDisableDeepCopy); err != nil {
		return nil, loop.Outcome{}, err
	}
	dueTaints := readinessrule.DueTaints(rules.Items)
	obstacle := func(s *v1alpha1.Server) string {
		if slices.ContainsFunc(maintenances.Items, func(m v1alpha1.ServerMaintenance) bool { return m.Spec.ServerRef.Name == s.Name }) {
			return "is wanted for maintenance"
		}
		if why := whyNot(claim, selector, s); why != "" {
			return why
		}
		// A rule's taint counts before it is set.
		return whyNotTolerated(claim, dueTaints(s))
	}

	chosen := &v1alpha1.Server{}
	if ref := claim.Spec.ServerRef; ref != nil {
		if err := c.Client.Get(ctx, client.ObjectKey{Name: ref.Name}, chosen); err != nil {
			return nil, loop.Outcome{}, err
		}
		if why := obstacle(chosen); why != "" {
			return nil, loop.Wait(v1alpha1.ReasonWaitingForServer, "Server %q %s", ref.Name, why), nil
		}
	} else {
		var servers v1alpha1.ServerList
		if err := c.Client.List(ctx, &servers, client.UnsafeDisableDeepCopy); err != nil {
			return nil, loop.Outcome{}, err
		}
		fit := slices.DeleteFunc(servers.Items, func(s v1alpha1.Server) bool { return obstacle(&s) != "" })
		if len(fit) == 0 {
			return nil, loop.Wait(v1alpha1.ReasonWaitingForServer, "no free Server fits the claim"), nil
		}
		chosen = c.assumed.pick(fit).DeepCopy()
	}

	// The claim may have left the scope since it was read.
	if err := c.Client.Confirm(ctx, claim); err != nil {
		return nil, loop.Outcome{}, err
	}
	c.attempts.Store(client.ObjectKeyFromObject(claim), chosen.Name)
	err := c.Client.Patch(ctx, chosen, func() {
		chosen.Spec.ServerClaimRef = v1alpha1.ReferenceTo(claim)
		delete(chosen.Annotations, v1alpha1.ClaimDeletedAnnotation)
	})
	if err != nil {
		return nil, loop.Outcome{}, err
	}
	return chosen, loop.Continue(), nil
}

// whyNotFree says what keeps every claim from a Server, or nothing.
func whyNotFree(s *v1alpha1.Server) string {
	switch {
	case !s.DeletionTimestamp.IsZero():
		return "is being deleted"
	case s.Spec.ServerClaimRef != nil:
		return "is claimed"
	case v1alpha1.IsMoving(s):
		return "is being moved to another scope"
	case access.Suspension(s) != nil:
		return "is ignored"
	case s.Spec.Unclaimable:
		return "is unclaimable"
	case s.Status.State != v1alpha1.ServerStateAvailable, s.Spec.ServerMaintenanceRef != nil, s.Annotations[v1alpha1.ParkedAnnotation] == "true":
		return "is not Available"
	case s.Status.PowerState != v1alpha1.PowerStateOff:
		return "is not off yet"
	case !meta.IsStatusConditionTrue(s.Status.Conditions, v1alpha1.ConditionReady):
		return "is not Ready"
	}
	return ""
}

// whyNot says what keeps this claim from a Server, or nothing.
func whyNot(claim *v1alpha1.ServerClaim, selector labels.Selector, s *v1alpha1.Server) string {
	if why := whyNotFree(s); why != "" {
		return why
	}
	if !selector.Matches(labels.Set(s.Labels)) {
		return "does not match serverSelector"
	}
	return whyNotTolerated(claim, s.Spec.Taints)
}

// whyNotTolerated names the taint that keeps a claim away, or nothing.
func whyNotTolerated(claim *v1alpha1.ServerClaim, taints []v1alpha1.Taint) string {
	for _, taint := range taints {
		tolerates := func(t v1alpha1.Toleration) bool {
			return t.Key == taint.Key && (t.Effect == "" || t.Effect == taint.Effect) &&
				(t.Operator == v1alpha1.TolerationExists || t.Value == taint.Value)
		}
		if taint.Effect == v1alpha1.TaintNoBind && !slices.ContainsFunc(claim.Spec.Tolerations, tolerates) {
			return fmt.Sprintf("has the taint %q, which the claim does not tolerate", taint.Key)
		}
	}
	return ""
}
