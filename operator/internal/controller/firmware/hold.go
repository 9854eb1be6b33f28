package firmware

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
)

// holder returns the object that has the address: as this pass has read or written it, or else from the cache.
func (j *job) holder(ctx context.Context) (client.Object, error) {
	if j.held == nil {
		holder, err := access.HolderOf(ctx, j.Client.Reader, j.target())
		if err != nil {
			return nil, err
		}
		j.held = holder
	}
	return j.held, nil
}

// holdMachine takes the hold before a request. It goes on the very version of the BMC that was found at rest,
// so a restart that was recorded in between makes it fail.
func (j *job) holdMachine(ctx context.Context) error {
	j.held = j.hardware.Holder
	if err := j.Access.Flashing(ctx, j.held, nil, j.object); err != nil {
		return err
	}
	return j.setHold(ctx, j.now(), false)
}

// keepHold makes the hold fit the flash. If another update has it, as after a take-over, the guard sorts that out.
func (j *job) keepHold(ctx context.Context) error {
	if !j.isBusy() {
		return nil
	}
	holder, err := j.holder(ctx)
	if err != nil {
		return err
	}
	if hold := access.HoldIn(holder); hold.UID != j.object.GetUID() && hold.Until.After(j.Pace.Clock.Now()) {
		return nil
	}
	flash := j.status.Flash
	isRebooting := !j.isOfBMC() && (flash.Phase == v1alpha1.FlashActivating || flash.Phase == v1alpha1.FlashVerifying)
	return j.setHold(ctx, flash.PhaseTime, isRebooting)
}

// setHold writes only if the hold would end before the deadline of what began at a time, or says something else.
func (j *job) setHold(ctx context.Context, began metav1.MicroTime, isRebooting bool) error {
	present, wanted := access.HoldIn(j.held), access.NewHold(j.object, j.run.Target)
	wanted.Rebooting, wanted.Until = isRebooting, present.Until
	deadline := began.Add(j.Options.Timeout)
	if present == wanted && present.Until.After(deadline) {
		return nil
	}
	wanted.Until = metav1.NewTime(deadline.Add(max(j.Options.Settle, j.Options.Timeout/10)))
	return j.Access.SetHold(ctx, j.held, &wanted)
}

// releaseIfIdle goes by the cache. If that does not show the hold yet, its event brings another pass.
func (j *job) releaseIfIdle(ctx context.Context) error {
	if j.isBusy() || j.isPreparing {
		return nil
	}
	holder, err := j.holder(ctx)
	return j.releaseFrom(ctx, holder, err)
}

// release is for the last pass, and asks the API server.
func (j *job) release(ctx context.Context) error {
	target := j.target()
	if target.GetUID() == "" {
		return nil // the pass over the holder removes it as a stray hold
	}
	if err := j.Client.Live.Get(ctx, client.ObjectKeyFromObject(target), target); err != nil {
		return client.IgnoreNotFound(err)
	}
	holder, err := access.HolderOf(ctx, j.Client.Live, target)
	return j.releaseFrom(ctx, holder, err)
}

func (j *job) releaseFrom(ctx context.Context, holder client.Object, readErr error) error {
	if readErr != nil || access.HoldIn(holder).UID != j.object.GetUID() {
		return client.IgnoreNotFound(readErr)
	}
	return j.Access.SetHold(ctx, holder, nil)
}
