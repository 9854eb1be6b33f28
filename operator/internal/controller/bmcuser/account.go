package bmcuser

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// account is one BMCUser and its BMC, for the length of a pass.
type account struct {
	client   *scope.Client
	user     *v1alpha1.BMCUser
	accounts bmc.Accounts
	period   time.Duration
	now      time.Time
}

func (a *account) converge(ctx context.Context) (loop.Outcome, error) {
	spec, status := &a.user.Spec, &a.user.Status
	existing, longest, err := a.accounts.Find(ctx, spec.UserName)
	if err != nil {
		return loop.Outcome{}, err
	}
	secret := &v1alpha1.BMCSecret{}
	if spec.BMCSecretRef == nil || a.isSettled() && a.isRotationDue(existing) {
		err = a.generateSecret(ctx, secret, longest)
	} else if err = a.client.Get(ctx, client.ObjectKey{Name: spec.BMCSecretRef.Name}, secret); err != nil {
		// A secret that was generated a moment ago may not be in the cache yet.
		err = a.client.Live.Get(ctx, client.ObjectKey{Name: spec.BMCSecretRef.Name}, secret)
	}
	if err != nil {
		return loop.Outcome{}, err
	}
	password, _ := secret.Value(v1alpha1.PasswordKey)
	if password == "" {
		return loop.Wait(v1alpha1.ReasonInvalidSpec, "BMCSecret %q has no password", secret.Name), nil
	}

	created := existing == nil
	if existing == nil || existing.ID != status.ID || !a.isSettled() || a.wasEdited(secret) {
		if existing, err = a.setPassword(ctx, existing, password); err != nil {
			return loop.Outcome{}, err
		}
		status.EffectiveBMCSecretRef, status.LastRotation = new(*spec.BMCSecretRef), new(metav1.NewTime(a.now))
	}
	meta.SetStatusCondition(&status.Conditions, passwordSet(secret))
	if !created && a.mayLackRole(existing) || existing.Role != "" && existing.Role != spec.RoleID || !existing.Enabled {
		if err := a.accounts.SetRole(ctx, existing, spec.RoleID, password); err != nil {
			return loop.Outcome{}, err
		}
	}
	status.ID, status.PasswordExpiration = existing.ID, nil
	if !existing.Expires.IsZero() {
		status.PasswordExpiration = new(metav1.NewTime(existing.Expires))
	}
	// It was asked for while the last was unfinished, so no event will announce it again.
	if v1alpha1.OperationOf(a.user) == v1alpha1.OperationRotateCredentials {
		return loop.Poll(v1alpha1.ReasonWaitingForBMC, "another rotation has been asked for"), nil
	}
	return loop.Ready(v1alpha1.ReasonLoginVerified, "the BMC accepted the password in BMCSecret %q", secret.Name), nil
}

// mayLackRole is for a BMC that does not show an account's role. The role is written once for each generation.
func (a *account) mayLackRole(existing *bmc.Account) bool {
	ready := meta.FindStatusCondition(a.user.Status.Conditions, v1alpha1.ConditionReady)
	written := ready != nil && ready.Status == metav1.ConditionTrue && ready.ObservedGeneration == a.user.Generation
	return existing.Role == "" && !written
}

// isSettled reports whether the password in the spec is the one in force. A rotation waits for the last to finish.
func (a *account) isSettled() bool {
	return nameIn(a.user.Spec.BMCSecretRef) == nameIn(a.user.Status.EffectiveBMCSecretRef)
}

// wasEdited reports whether the secret has changed, under the same name, since its password was set.
// Trying the password would show that too, but a wrong one counts towards a lockout.
func (a *account) wasEdited(secret *v1alpha1.BMCSecret) bool {
	last := meta.FindStatusCondition(a.user.Status.Conditions, v1alpha1.ConditionPasswordSet)
	return last != nil && last.Message != passwordSet(secret).Message
}

func passwordSet(secret *v1alpha1.BMCSecret) metav1.Condition {
	return metav1.Condition{
		Type: v1alpha1.ConditionPasswordSet, Status: metav1.ConditionTrue, Reason: v1alpha1.ConditionPasswordSet,
		Message: fmt.Sprintf("from generation %d of the BMCSecret with UID %s", secret.Generation, secret.UID),
	}
}

func (a *account) isRotationDue(existing *bmc.Account) bool {
	if v1alpha1.OperationOf(a.user) == v1alpha1.OperationRotateCredentials {
		return true
	}
	last := a.user.Status.LastRotation
	if last == nil {
		return false
	}
	// A BMC that goes on reporting an old expiry must not cause a rotation in every pass.
	expired := existing != nil && existing.Expires.After(last.Time) && existing.Expires.Before(a.now)
	return expired || a.period > 0 && a.now.Sub(last.Time) > a.period
}

// generateSecret stores a new password and makes the spec name it. The secret's name
// follows from the generation, so that a pass which is repeated finds the same one.
func (a *account) generateSecret(ctx context.Context, secret *v1alpha1.BMCSecret, longest int) error {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s/%d", a.user.UID, a.user.Generation))
	secret.Name = fmt.Sprintf("%.240s-%x", a.user.Name, sum[:5])
	err := a.client.EnsureChild(ctx, a.user, secret, func() {
		if secret.UID == "" {
			secret.Immutable = new(true)
			secret.Data = map[string][]byte{v1alpha1.UsernameKey: []byte(a.user.Spec.UserName), v1alpha1.PasswordKey: []byte(newPassword(longest))}
		}
	})
	if err != nil {
		return err
	}
	return a.client.Patch(ctx, a.user, func() {
		a.user.Spec.BMCSecretRef = &v1alpha1.Reference{Name: secret.Name}
		if v1alpha1.OperationOf(a.user) == v1alpha1.OperationRotateCredentials {
			delete(a.user.Annotations, v1alpha1.OperationAnnotation)
		}
	})
}

// newPassword starts with one character of each class that a BMC may demand, and is random after that.
func newPassword(longest int) string {
	const usual = 20
	return fmt.Sprintf("%.*s", min(cmp.Or(longest, usual), usual), "aZ7-"+rand.Text())
}

// setPassword writes and then tries the password, since a wrong guess first would count towards a lockout.
func (a *account) setPassword(ctx context.Context, existing *bmc.Account, password string) (*bmc.Account, error) {
	spec := a.user.Spec
	var refusal error
	if existing == nil {
		refusal = a.accounts.Create(ctx, spec.UserName, password, spec.RoleID)
	} else {
		refusal = a.accounts.Change(ctx, existing, bmc.AccountChange{Password: password, Enabled: new(true)})
	}
	// A BMC may refuse the password that it has already, as after a crash.
	if failure, ok := errors.AsType[*bmc.Error](refusal); refusal != nil && (existing == nil || !ok || !failure.Refused()) {
		return nil, refusal
	}
	written, _, err := a.accounts.Find(ctx, spec.UserName)
	if err != nil {
		return nil, err
	}
	accepted := false
	if written != nil {
		if accepted, err = a.accounts.Accepts(ctx, written, spec.UserName, password, refusal == nil); err != nil {
			return nil, err
		}
	}
	switch {
	case accepted:
		return written, nil
	case refusal != nil:
		return nil, &access.Obstacle{Reason: v1alpha1.ReasonRefused, Message: refusal.Error()}
	default:
		return nil, &access.Obstacle{Reason: v1alpha1.ReasonAuthenticationFailed, Message: "the BMC took the password, but refused a login with it"}
	}
}
