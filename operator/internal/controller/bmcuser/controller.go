// Package bmcuser creates, rotates and deletes accounts on BMCs.
//
// A password is stored in a BMCSecret, and the spec names that secret, before the
// BMC hears of it. So no crash can leave a BMC with a password that nothing holds.
package bmcuser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcusers,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcusers/status;bmcusers/finalizers,verbs=update
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcsecrets,verbs=create

// Cache indexes of BMCUsers, by the names of what they refer to.
const (
	bmcIndex    = "bmc"
	secretIndex = "secret"
)

// Controller reconciles BMCUsers.
type Controller struct {
	Client *scope.Client
	Access *access.Resolver
	Pace   loop.Pace
}

func nameIn(ref *v1alpha1.Reference) string { return cmp.Or(ref, &v1alpha1.Reference{}).Name }

// AddTo registers the controller.
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) error {
	bmcOf := func(object client.Object) []string { return []string{nameIn(object.(*v1alpha1.BMCUser).Spec.BMCRef)} }
	secretOf := func(object client.Object) []string {
		return []string{nameIn(object.(*v1alpha1.BMCUser).Spec.BMCSecretRef)}
	}
	indexer := mgr.GetFieldIndexer()
	if err := errors.Join(indexer.IndexField(ctx, &v1alpha1.BMCUser{}, bmcIndex, bmcOf), indexer.IndexField(ctx, &v1alpha1.BMCUser{}, secretIndex, secretOf)); err != nil {
		return err
	}
	if err := c.addProtection(mgr); err != nil {
		return err
	}
	reconciler := &loop.Loop[v1alpha1.BMCUser, *v1alpha1.BMCUser]{Client: c.Client, Pace: c.Pace, Pass: c.pass}
	users := &v1alpha1.BMCUserList{}
	rivals := loop.EnqueueIndexed(c.Client, users, bmcIndex, func(_ context.Context, object client.Object) []string { return bmcOf(object) })
	return reconciler.Builder(mgr).
		Watches(&v1alpha1.BMC{}, loop.EnqueueIndexed(c.Client, users, bmcIndex, c.namesOfMachine)).
		Watches(&v1alpha1.BMCSecret{}, loop.EnqueueIndexed(c.Client, users, secretIndex, loop.ByName)).
		Watches(&v1alpha1.BMCUser{}, rivals, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(reconciler)
}

// namesOfMachine returns the name of a BMC, and of any other for the same machine.
func (c *Controller) namesOfMachine(ctx context.Context, object client.Object) []string {
	names := []string{object.GetName()}
	others, _ := c.Access.SameMachine(ctx, object.GetName()) // their users have a resync to fall back on
	for _, other := range others {
		names = append(names, other.Name)
	}
	return names
}

func (c *Controller) pass(ctx context.Context, user *v1alpha1.BMCUser) (loop.Outcome, error) {
	if !user.DeletionTimestamp.IsZero() {
		return c.finalize(ctx, user)
	}
	if user.Spec.BMCRef == nil {
		return loop.Wait(v1alpha1.ReasonInvalidSpec, "bmcRef names no BMC"), nil
	}
	// The field is text because one stored value that did not decode would stop the watch of every BMCUser.
	period, err := time.ParseDuration(cmp.Or(user.Spec.RotationPeriod, "0s"))
	if err != nil {
		return loop.Wait(v1alpha1.ReasonInvalidSpec, "rotationPeriod: %s", err), nil
	}
	accounts, err := c.Access.Accounts(ctx, user)
	if err != nil {
		return loop.Outcome{}, err
	}
	if accounts.IsOwn(user.Spec.UserName) {
		return loop.Wait(v1alpha1.ReasonConflict, "the operator logs in to the BMC as %q, and would lock itself out", user.Spec.UserName), nil
	}
	if holder, err := c.holderOfAccount(ctx, user); holder != user.Name || err != nil {
		return loop.Wait(v1alpha1.ReasonConflict, "BMCUser %q manages the same account", holder), err
	}
	if err := c.Client.Patch(ctx, user, func() { controllerutil.AddFinalizer(user, v1alpha1.BMCUserFinalizer) }); err != nil {
		return loop.Outcome{}, err
	}
	outcome, err := (&account{client: c.Client, user: user, accounts: accounts.Accounts, period: period, now: c.Pace.Clock.Now()}).converge(ctx)
	// Asking again soon would get the same answer.
	if failure, ok := errors.AsType[*bmc.Error](err); ok && failure.Refused() {
		return loop.Wait(v1alpha1.ReasonRefused, "account %q with role %q: %s", user.Spec.UserName, user.Spec.RoleID, failure.Message), nil
	}
	return outcome, err
}

// holderOfAccount returns the name of the BMCUser that has the finalizer, which only a holder gets. Of two, it is
// the one that has been at work under its present spec, as a renamed one has not. Else it is the oldest, else the first.
func (c *Controller) holderOfAccount(ctx context.Context, user *v1alpha1.BMCUser) (string, error) {
	rivals, err := c.usersOfMachine(ctx, user.Spec.BMCRef.Name)
	rivals = slices.DeleteFunc(rivals, func(other v1alpha1.BMCUser) bool {
		return other.Spec.UserName != user.Spec.UserName || other.Name == user.Name
	})
	rivals = append(rivals, *user)
	idleness := func(u *v1alpha1.BMCUser) int {
		switch ready := meta.FindStatusCondition(u.Status.Conditions, v1alpha1.ConditionReady); {
		case ready != nil && ready.Reason == v1alpha1.ReasonConflict:
			return 2
		case ready == nil || ready.ObservedGeneration != u.Generation:
			return 1
		default:
			return 0
		}
	}
	newcomer := func(u *v1alpha1.BMCUser) int {
		if controllerutil.ContainsFinalizer(u, v1alpha1.BMCUserFinalizer) {
			return 0
		}
		return 1
	}
	return slices.MinFunc(rivals, func(a, b v1alpha1.BMCUser) int {
		if newcomer(&a)+newcomer(&b) == 0 {
			return cmp.Or(cmp.Compare(idleness(&a), idleness(&b)), scope.BySeniority(&a, &b))
		}
		return cmp.Or(cmp.Compare(newcomer(&a), newcomer(&b)), scope.BySeniority(&a, &b))
	}).Name, err
}

// usersOfMachine returns the BMCUsers of a BMC, and those of any other working BMC for the same machine.
func (c *Controller) usersOfMachine(ctx context.Context, name string) ([]v1alpha1.BMCUser, error) {
	bmcs, err := c.Access.SameMachine(ctx, name)
	if err != nil {
		return nil, err
	}
	return c.usersOn(ctx, slices.DeleteFunc(bmcs, func(object v1alpha1.BMC) bool { return object.Name != name && object.Status.Machine == nil }))
}

func (c *Controller) usersOn(ctx context.Context, bmcs []v1alpha1.BMC) (users []v1alpha1.BMCUser, err error) {
	for _, object := range bmcs {
		var list v1alpha1.BMCUserList
		if err := c.Client.List(ctx, &list, client.MatchingFields{bmcIndex: object.Name}); err != nil {
			return nil, err
		}
		users = append(users, list.Items...)
	}
	return users, nil
}

func (c *Controller) finalize(ctx context.Context, user *v1alpha1.BMCUser) (loop.Outcome, error) {
	outcome := loop.Deleted()
	if !controllerutil.ContainsFinalizer(user, v1alpha1.BMCUserFinalizer) {
		return outcome, nil
	}
	if err := c.deleteAccount(ctx, user); access.IsGone(err) || errors.Is(err, errUndeletable) {
		outcome = loop.DeletedLeaving("account %q may be left on the BMC: %s", user.Spec.UserName, err)
	} else if err != nil {
		return loop.Outcome{}, err
	}
	return outcome, c.Client.Patch(ctx, user, func() { controllerutil.RemoveFinalizer(user, v1alpha1.BMCUserFinalizer) })
}

func (c *Controller) deleteAccount(ctx context.Context, user *v1alpha1.BMCUser) error {
	if user.Spec.BMCRef == nil {
		return nil
	}
	accounts, err := c.Access.Accounts(ctx, user)
	if err != nil || accounts.IsOwn(user.Spec.UserName) {
		return err
	}
	if holder, err := c.holderOfAccount(ctx, user); holder != user.Name || err != nil {
		return err
	}
	existing, _, err := accounts.Find(ctx, user.Spec.UserName)
	// A BMC that has never shown the account may have no account service, or none that the operator may use.
	if failure, ok := errors.AsType[*bmc.Error](err); ok && failure.Refused() && user.Status.ID == "" {
		return fmt.Errorf("%w: %s", errUndeletable, failure.Message)
	}
	if existing == nil || err != nil {
		return err
	}
	err = accounts.Delete(ctx, existing)
	// Rights can be granted, so 403 is waited out. Any other refusal would last for ever.
	if failure, ok := errors.AsType[*bmc.Error](err); ok && failure.Refused() && failure.Status != http.StatusForbidden {
		return disable(ctx, accounts.Accounts, existing, failure)
	}
	return err
}

// errUndeletable means that a BMC will not delete an account.
var errUndeletable = errors.New("the BMC will not delete it")

// disable is the next best to a deletion. It returns [errUndeletable], unless another try could get further.
func disable(ctx context.Context, accounts bmc.Accounts, account *bmc.Account, refusal error) error {
	err := accounts.Change(ctx, account, bmc.AccountChange{Enabled: new(false)})
	if failure, ok := errors.AsType[*bmc.Error](err); ok && failure.Refused() {
		return fmt.Errorf("%w, nor disable it: %s", errUndeletable, failure.Message)
	} else if err != nil {
		return err
	}
	return fmt.Errorf("%w, so it is disabled: %s", errUndeletable, refusal.Error())
}
