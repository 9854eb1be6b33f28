package access

import (
	"context"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// EndStrayHold removes a hold whose update is gone from the scope, once the BMC says that it runs no update.
// It is for the pass over an object that may hold an address. While the BMC cannot be read, the hold stays.
func (r *Resolver) EndStrayHold(ctx context.Context, holder client.Object) error {
	hold := HoldIn(holder)
	if hold.By == "" {
		return nil
	}
	// The cache goes first only to save a call.
	for _, reader := range []scope.Reader{r.client.Reader, r.client.Live} {
		if found, err := hold.hasUpdate(ctx, reader); found || err != nil {
			return err
		}
	}
	if !r.runsNoUpdate(ctx, holder) {
		return nil
	}
	return r.SetHold(ctx, holder, nil)
}

func (h Hold) hasUpdate(ctx context.Context, reader scope.Reader) (bool, error) {
	var update client.Object = &v1alpha1.BIOSVersion{}
	kind, name, _ := strings.Cut(h.By, "/")
	if kind != scope.KindOf(update) {
		update = &v1alpha1.BMCVersion{}
	}
	err := reader.Get(ctx, client.ObjectKey{Name: name}, update)
	return err == nil && update.GetUID() == h.UID, client.IgnoreNotFound(err)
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
