package server

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
)

// host is one Server and its hardware, for the length of a pass.
type host struct {
	*Controller
	server   *v1alpha1.Server
	hardware access.Managed
	// ensured is the discovery configuration once this pass has written it, since the cache may not have it yet.
	ensured *v1alpha1.ServerBootConfiguration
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

func (h *host) readInventory(ctx context.Context) error {
	inventory, err := h.hardware.Reader.Inventory(ctx, h.hardware.System)
	if err == nil {
		h.server.Status.Processors, h.server.Status.Storages = inventory.Processors, inventory.Storages
	}
	return err
}

// configure brings the locator light and the boot order into line with the spec.
func (h *host) configure(ctx context.Context) error {
	spec, system := h.server.Spec, h.hardware.System
	if led := spec.IndicatorLED; led != "" && led != "Unknown" && led != system.IndicatorLED {
		if err := h.hardware.Power.SetIndicatorLED(ctx, led); err != nil {
			return err
		}
		if err := h.refresh(ctx); err != nil {
			return err
		}
	}

	var order []string
	for _, entry := range slices.SortedStableFunc(slices.Values(spec.BootOrder), func(a, b v1alpha1.BootOrder) int { return cmp.Compare(a.Priority, b.Priority) }) {
		order = append(order, entry.Device)
	}
	// A BMC may list the devices that the spec leaves out after the others.
	if len(order) <= len(system.BootOrder) && slices.Equal(order, system.BootOrder[:len(order)]) {
		return nil
	}
	return h.hardware.Power.SetBootOrder(ctx, order)
}
