package access

import (
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// Firmware is the BIOS of a host, or the firmware of a BMC. It has no controls for a host.
type Firmware struct {
	bmc.Firmware
	// Holder has the address, and so is where a [Hold] goes. It is as it was when the way to the BMC was judged.
	Holder client.Object

	link link
	// restart is what the guard knows of a restart of the BMC.
	restart write
}

// allHosts is what a write that affects every host of a BMC must account for.
type allHosts struct {
	accounted bool
	// gated has the unmanaged hosts that allow it, as they were read, by name.
	gated []*v1alpha1.UnmanagedServer
}

// Firmware reads the firmware of a BMC, a Server or an UnmanagedServer, for the pass over cause.
// A BMC's own is written only once [Resolver.AccountForHosts] has passed.
func (r *Resolver) Firmware(ctx context.Context, target, cause client.Object) (Firmware, error) {
	w := write{cause: cause, host: target, isUpdate: true}
	var err error
	switch target := target.(type) {
	case *v1alpha1.Server:
		var hardware Managed
		hardware, err = r.Managed(ctx, target, cause)
		w.link, w.system = hardware.link, hardware.System
	case *v1alpha1.UnmanagedServer:
		var hardware Unmanaged
		hardware, err = r.Unmanaged(ctx, target, cause)
		w.link, w.system = hardware.link, hardware.System
	default:
		w.host, w.hosts = nil, &allHosts{}
		w.link, err = r.connectByName(ctx, target.GetName())
	}
	if err != nil {
		return Firmware{}, err
	}
	firmware := Firmware{Holder: w.link.holder, link: w.link, restart: w}
	if w.host != nil {
		firmware.Firmware, firmware.restart.hosts = w.link.BIOSFirmware(w.system, r.guard(w)), &allHosts{}
		return firmware, nil
	}
	firmware.Firmware, err = w.link.ManagerFirmware(ctx, w.link.holder.(*v1alpha1.BMC).Spec.BMCUUID, r.guard(w))
	return firmware, err
}

// AccountForHosts returns the BMC's reset button, or an [Obstacle] unless each of its hosts is a Server
// of this scope, or among those whose gates are open. It asks the cache, and the guard asks the API server.
func (r *Resolver) AccountForHosts(ctx context.Context, firmware Firmware, gated []*v1alpha1.UnmanagedServer) (bmc.Restarter, error) {
	systems, err := firmware.link.Reader().KnownSystems(ctx)
	if err != nil {
		return bmc.Restarter{}, err
	}
	servers, err := r.Servers(ctx, firmware.Holder)
	if err != nil {
		return bmc.Restarter{}, err
	}
	for _, system := range systems {
		isManaged := slices.ContainsFunc(servers, func(server v1alpha1.Server) bool {
			return Selector{UUID: server.Spec.SystemUUID, URI: server.Spec.SystemURI}.Fits(system.UUID, system.URI) &&
				!metav1.HasAnnotation(server.ObjectMeta, v1alpha1.UnmanagedByAnnotation)
		})
		isGated := slices.ContainsFunc(gated, func(host *v1alpha1.UnmanagedServer) bool {
			return strings.EqualFold(expectedUUID(host), system.UUID) && SelectorOf(host).Fits(system.UUID, system.URI)
		})
		if system.Bootable && !isManaged && !isGated {
			return bmc.Restarter{}, obstaclef(v1alpha1.ReasonWaitingForServer,
				"the BMC restarts under system %s, for which no Server or UnmanagedServer in this scope can speak", system.URI)
		}
	}
	*firmware.restart.hosts = allHosts{accounted: true, gated: gated}
	return firmware.link.Restarter(r.guard(firmware.restart)), nil
}

// confirmHosts returns [scope.ErrStale] unless the machine's unmanaged hosts are those whose gates were read, and unchanged.
func (d Directory) confirmHosts(ctx context.Context, holder client.Object, hosts *allHosts) error {
	if hosts == nil {
		return nil
	}
	live, err := d.LiveUnmanagedServers(ctx, holder)
	if err != nil {
		return err
	}
	unchanged := slices.EqualFunc(live, hosts.gated, func(now v1alpha1.UnmanagedServer, read *v1alpha1.UnmanagedServer) bool {
		return now.UID == read.UID && now.ResourceVersion == read.ResourceVersion
	})
	if !hosts.accounted || !unchanged {
		return scope.ErrStale
	}
	return nil
}
