package access

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// Hold is the value of [v1alpha1.FlashingAnnotation]: one update's claim on a machine.
//
// It is on the object that holds the address. The guard reads that before each write anyway,
// and its optimistic lock lets only one update have the machine.
type Hold struct {
	// By names the update as Kind/name.
	By  string    `json:"by"`
	UID types.UID `json:"uid"`
	// Host is the Server or UnmanagedServer whose BIOS is flashed, as Kind/name. The BMC's other hosts are left to work.
	// It is empty for the BMC's own firmware.
	Host string `json:"host,omitempty"`
	// Rebooting means that the image is written, and that the update may switch the host off and on.
	Rebooting bool `json:"rebooting,omitempty"`
	// Until is when the hold ends by itself. That frees a machine whose update has vanished while its BMC cannot be read.
	Until metav1.Time `json:"until"`
}

// NewHold returns the hold of an update on its target: a BMC, or a host.
func NewHold(update, target client.Object) Hold {
	hold := Hold{By: nameOf(update), UID: update.GetUID()}
	if _, isBMC := target.(*v1alpha1.BMC); !isBMC {
		hold.Host = nameOf(target)
	}
	return hold
}

// HoldIn returns the hold that an object has. It is the zero Hold, whose time is past, if there is none that can be read.
func HoldIn(holder client.Object) (hold Hold) {
	if json.Unmarshal([]byte(holder.GetAnnotations()[v1alpha1.FlashingAnnotation]), &hold) != nil {
		return Hold{}
	}
	return hold
}

func (h Hold) obstacle() error {
	return obstaclef(v1alpha1.ReasonFlashing, "%s is installing firmware on the machine; its annotation %s ends by %s",
		h.By, v1alpha1.FlashingAnnotation, h.Until.UTC().Format(time.RFC3339))
}

// covers reports whether the hold is about a host, or about the BMC itself if that is nil.
func (h Hold) covers(host client.Object) bool {
	return h.Host == "" || host == nil || h.Host == nameOf(host)
}

// HolderOf returns the object that holds the address of a BMC or a host: itself, or the BMC that it names.
func HolderOf(ctx context.Context, reader scope.Reader, object client.Object) (client.Object, error) {
	way := routeOf(object)
	if way.direct != nil {
		return object, nil
	}
	holder := &v1alpha1.BMC{}
	return holder, reader.Get(ctx, client.ObjectKey{Name: way.bmc}, holder)
}

// SetHold stores a hold, or removes any if it is nil.
func (d Directory) SetHold(ctx context.Context, holder client.Object, hold *Hold) error {
	// A write to it would make the move fail.
	if IsHeldByMove(holder) {
		return obstaclef(v1alpha1.ReasonMoving, "%s is being moved to another scope", nameOf(holder))
	}
	value, err := json.Marshal(hold)
	return errors.Join(err, d.client.Patch(ctx, holder, func() {
		holder.SetAnnotations(labels.Merge(holder.GetAnnotations(), labels.Set{v1alpha1.FlashingAnnotation: string(value)}))
		if hold == nil {
			delete(holder.GetAnnotations(), v1alpha1.FlashingAnnotation)
		}
	}))
}

// Flashing returns an [Obstacle] if an update other than cause has a hold that covers a host, or on the BMC of holder if host is nil.
// The guard enforces that. Others ask only so as not to start what it would stop.
func (d Directory) Flashing(ctx context.Context, holder, host, cause client.Object) error {
	return d.eachHold(ctx, holder, func(hold Hold) error {
		if hold.UID != cause.GetUID() && hold.covers(host) {
			return hold.obstacle()
		}
		return nil
	})
}

// Flashing is [Directory.Flashing] for the Server that the hardware was opened for.
func (m Managed) Flashing(ctx context.Context, d Directory, server *v1alpha1.Server) error {
	return d.Flashing(ctx, m.link.holder, server, server)
}

// checkHolds lets nothing come between an update and its machine but the update's own reboot.
func (r *Resolver) checkHolds(ctx context.Context, holder client.Object, w write) error {
	return r.eachHold(ctx, holder, func(hold Hold) error {
		if hold.UID == w.cause.GetUID() || !w.isUpdate && !hold.covers(w.host) {
			return nil
		}
		if own, err := r.isRebootOf(ctx, hold, w); own || err != nil {
			return err
		}
		return hold.obstacle()
	})
}

// isRebootOf reports whether a Server's controller writes for the reboot that an update has asked for.
// Once the host runs again it may be installing the image, so then nothing more is let through.
func (r *Resolver) isRebootOf(ctx context.Context, hold Hold, w write) (bool, error) {
	server, isServer := w.cause.(*v1alpha1.Server)
	if !isServer || !hold.Rebooting || server.Spec.ServerMaintenanceRef == nil {
		return false, nil
	}
	if w.system.Power != v1alpha1.PowerStateOn {
		return true, nil
	}
	var maintenance v1alpha1.ServerMaintenance
	err := r.client.Live.Get(ctx, server.Spec.ServerMaintenanceRef.Key(), &maintenance)
	return strings.HasPrefix(maintenance.Annotations[v1alpha1.RebootAnnotation], string(hold.UID)+"/"), client.IgnoreNotFound(err)
}

// eachHold checks the holds that are in force on a machine: the one in holder as it is given,
// and those that the API server has in any other object with an address of the machine.
func (d Directory) eachHold(ctx context.Context, holder client.Object, check func(Hold) error) error {
	others, err := d.otherHolders(ctx, holder)
	if err != nil {
		return err
	}
	for _, object := range append(others, holder) {
		if hold := HoldIn(object); time.Now().Before(hold.Until.Time) {
			if err := check(hold); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d Directory) otherHolders(ctx context.Context, holder client.Object) (others []client.Object, err error) {
	objects, err := d.OnMachine(ctx, holder)
	if err != nil {
		return nil, err
	}
	for _, object := range objects {
		if object.GetUID() == holder.GetUID() || routeOf(object).direct == nil {
			continue
		}
		if err := d.client.Live.Get(ctx, client.ObjectKeyFromObject(object), object); client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		others = append(others, object)
	}
	return others, nil
}
