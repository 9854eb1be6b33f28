package access

import (
	"context"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// EndStrayHold removes a hold whose update is gone from the scope, or is ignored with no image under way, once the BMC
// says that it runs no update. It is for the pass over an object that may hold an address.
// While the BMC cannot be read, the hold stays.
func (r *Resolver) EndStrayHold(ctx context.Context, holder client.Object) error {
	hold := HoldIn(holder)
	if hold.By == "" {
		return nil
	}
	// The cache goes first only to save a call.
	for _, reader := range []scope.Reader{r.client.Reader, r.client.Live} {
		if needed, err := hold.isNeeded(ctx, reader); needed || err != nil {
			return err
		}
	}
	if !r.runsNoUpdate(ctx, holder) {
		return nil
	}
	return r.SetHold(ctx, holder, nil)
}

func (h Hold) isNeeded(ctx context.Context, reader scope.Reader) (bool, error) {
	ofBIOS, ofBMC := &v1alpha1.BIOSVersion{}, &v1alpha1.BMCVersion{}
	update, status := client.Object(ofBIOS), &ofBIOS.Status
	kind, name, _ := strings.Cut(h.By, "/")
	if kind != scope.KindOf(update) {
		update, status = ofBMC, &ofBMC.Status
	}
	if err := reader.Get(ctx, client.ObjectKey{Name: name}, update); err != nil || update.GetUID() != h.UID {
		return false, client.IgnoreNotFound(err)
	}
	return Suspension(update) == nil || status.Flash.IsUnderWay(), nil
}

func (r *Resolver) runsNoUpdate(ctx context.Context, holder client.Object) bool {
	if routeOf(holder).direct == nil {
		return true
	}
	link, err := r.connect(ctx, holder)
	if err != nil {
		return false
	}
	firmware, err := link.ManagerFirmware(ctx, "", r.guard(write{link: link, cause: holder}))
	if err != nil {
		return false
	}
	survey, err := firmware.Survey(ctx)
	return err == nil && !survey.IsRunning()
}
