package server

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/bmchealth"
)

// host is one Server and its hardware, for the length of a pass.
type host struct {
	*Controller
	server   *v1alpha1.Server
	hardware access.Managed
	// ensured is the discovery configuration once this pass has written it, since the cache may not have it yet.
	ensured *v1alpha1.ServerBootConfiguration
	// boots is the Ready configuration, as the cache has it, for which this pass may switch the host on.
	boots *v1alpha1.ServerBootConfiguration
}

func (h *host) mirror() {
	status, system := &h.server.Status, h.hardware.System
	status.PowerState = system.Power
	status.Manufacturer = system.Manufacturer
	status.Model = system.Model
	status.SKU = system.SKU
	status.SerialNumber = system.SerialNumber
	status.BIOSVersion = system.BIOSVersion
	status.IndicatorLED = system.IndicatorLED
	status.TotalSystemMemory = resource.NewQuantity(system.MemoryBytes, resource.BinarySI)
	bmchealth.NoteHostLatency(&status.Conditions, h.server.Spec.BMC, h.hardware.Reader, h.Pace.Clock)
}

// refresh reads the system again, after a write.
func (h *host) refresh(ctx context.Context) error {
	system, err := h.hardware.Reader.System(ctx, h.hardware.System.URI)
	if err == nil {
		h.hardware.System = system
		h.mirror()
	}
	return err
}

// readInventory keeps what it knew of a part that shows nothing now, because it fails or because the host is off.
func (h *host) readInventory(ctx context.Context) error {
	inventory, err := h.hardware.Reader.Inventory(ctx, h.hardware.System)
	if err != nil {
		return err
	}
	status := &h.server.Status
	conclusive := inventory.Gap == "" && h.hardware.System.Power == v1alpha1.PowerStateOn
	if conclusive || len(inventory.Processors) > 0 {
		status.Processors = inventory.Processors
	}
	if conclusive || hasDrives(inventory.Storages) || !hasDrives(status.Storages) {
		status.Storages = inventory.Storages
	}
	h.noteOptional(v1alpha1.ConditionInventoryComplete, v1alpha1.ReasonUnreadable, inventory.Gap)
	return nil
}

func hasDrives(storages []v1alpha1.Storage) bool {
	return slices.ContainsFunc(storages, func(storage v1alpha1.Storage) bool { return len(storage.Drives) > 0 })
}

// noteOptional sets the condition of an optional part that has a problem, and removes it from one that has none.
func (h *host) noteOptional(condition, reason, problem string) {
	if problem == "" {
		meta.RemoveStatusCondition(&h.server.Status.Conditions, condition)
		return
	}
	meta.SetStatusCondition(&h.server.Status.Conditions, metav1.Condition{
		Type: condition, Status: metav1.ConditionFalse, Reason: reason, Message: problem, LastTransitionTime: h.Pace.Now(),
	})
}

// configure sees to what is optional: the locator light, the boot order, and gaps in the inventory.
// A failure of the BMC becomes the part's own condition.
func (h *host) configure(ctx context.Context) error {
	if err := h.settleOptional(v1alpha1.ConditionIndicatorLEDSet, h.setLight(ctx)); err != nil {
		return err
	}
	if err := h.settleOptional(v1alpha1.ConditionBootOrderSet, h.setBootOrder(ctx)); err != nil {
		return err
	}
	if err := h.completeInventory(ctx); err != nil {
		return h.settleOptional(v1alpha1.ConditionInventoryComplete, err)
	}
	return nil
}

// settleOptional returns only an error that is not the BMC's.
func (h *host) settleOptional(condition string, err error) error {
	failure, failed := errors.AsType[*bmc.Error](err)
	switch {
	case err == nil:
		h.noteOptional(condition, "", "")
	case !failed:
		return err
	case failure.Refused():
		h.noteOptional(condition, v1alpha1.ReasonRefused, failure.Message)
	default:
		h.noteOptional(condition, v1alpha1.ReasonConnectionFailed, failure.Message)
	}
	return nil
}

func (h *host) setLight(ctx context.Context) error {
	led := h.server.Spec.IndicatorLED
	if led == "" || led == "Unknown" || h.hardware.System.ShowsLight(led) {
		return nil
	}
	if err := h.hardware.Power.SetIndicatorLED(ctx, led); err != nil {
		return err
	}
	return h.refresh(ctx)
}

func (h *host) setBootOrder(ctx context.Context) error {
	byPriority := func(a, b v1alpha1.BootOrder) int { return cmp.Compare(a.Priority, b.Priority) }
	var order []string
	for _, entry := range slices.SortedStableFunc(slices.Values(h.server.Spec.BootOrder), byPriority) {
		order = append(order, entry.Device)
	}
	if bmc.StartsWith(h.hardware.System.BootOrder, order) {
		return nil
	}
	return h.hardware.Power.SetBootOrder(ctx, order)
}

func (h *host) completeInventory(ctx context.Context) error {
	if !meta.IsStatusConditionFalse(h.server.Status.Conditions, v1alpha1.ConditionInventoryComplete) {
		return nil
	}
	if due, err := h.hardware.Reader.IsInventoryDue(ctx, h.hardware.System); !due {
		return err
	}
	return h.readInventory(ctx)
}
