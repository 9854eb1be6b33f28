package server

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/registry"
)

func (h *host) initial(ctx context.Context) (loop.Outcome, error) {
	if claim, err := FormerClaim(ctx, h.Client, h.server.Name); err != nil {
		return loop.Outcome{}, err
	} else if claim != nil {
		return h.returnTo(ctx, claim)
	}
	if h.Options.EnforceFirstBoot {
		if off, err := h.drive(ctx, v1alpha1.PowerOff, nil); !off {
			return waitForPower(v1alpha1.PowerOff), err
		}
	}
	if err := h.readInventory(ctx); err != nil {
		return loop.Outcome{}, err
	}
	var err error
	if h.ensured, err = h.ensureDiscoveryConfiguration(ctx); err != nil {
		return loop.Outcome{}, err
	}
	// A running host is not restarted, but is discovered at its next boot.
	if err := h.hardware.Power.BootFromNetworkOnce(ctx); err != nil {
		return loop.Outcome{}, err
	}
	h.registry.Forget(h.server.Spec.SystemUUID)
	// Until the boot service is done, Discovery only waits. So the state can be stored with that reason, in one write.
	h.server.Status.State = v1alpha1.ServerStateDiscovery
	if h.ensured.Status.State != v1alpha1.BootConfigurationReady && stateOf(h.server) == v1alpha1.ServerStateDiscovery && !h.isToBeParked() {
		return waitForBootService(client.ObjectKeyFromObject(h.ensured)), nil
	}
	return h.enter(ctx, v1alpha1.ServerStateDiscovery)
}

func (h *host) discovery(ctx context.Context) (loop.Outcome, error) {
	if report, ok := h.registry.Report(h.server.Spec.SystemUUID); ok && h.Pace.Clock.Since(report.Timestamp) < h.Options.ReportMaxAge {
		// Available deletes only a configuration that the spec names, and a host that someone else started may report before it does.
		if h.server.Spec.BootConfigurationRef == nil {
			if err := h.deleteDiscoveryConfiguration(ctx, h.server); err != nil {
				return loop.Outcome{}, err
			}
		}
		h.server.Status.NetworkInterfaces = networkInterfaces(report)
		return h.endDiscovery(ctx)
	}
	configuration, err := h.ensureDiscoveryConfiguration(ctx)
	if err != nil {
		return loop.Outcome{}, err
	}
	if h.Pace.Clock.Since(configuration.CreationTimestamp.Time) > h.Options.DiscoveryTimeout {
		h.server.Status.State = v1alpha1.ServerStateInitial
		return loop.Poll(v1alpha1.ReasonWaitingForRegistration, "discovery timed out after %s, and starts again", h.Options.DiscoveryTimeout),
			h.deleteDiscoveryConfiguration(ctx, h.server)
	}
	key := client.ObjectKeyFromObject(configuration)
	if configuration.Status.State != v1alpha1.BootConfigurationReady {
		return waitForBootService(key), nil
	}
	h.boots = configuration
	if on, err := h.drive(ctx, v1alpha1.PowerOn, v1alpha1.ReferenceTo(configuration)); !on {
		return waitForPower(v1alpha1.PowerOn), err
	}
	if h.hardware.Protocol == v1alpha1.ProtocolRedfishWithRegistryPatch {
		return h.endDiscovery(ctx)
	}
	return loop.Poll(v1alpha1.ReasonWaitingForRegistration,
		"the host has not reported to the registry; one that was already running must be restarted first, or use --enforce-first-boot"), nil
}

// endDiscovery reads the inventory again while the host runs, since iLO hides the storage of one that is off.
func (h *host) endDiscovery(ctx context.Context) (loop.Outcome, error) {
	if err := h.readInventory(ctx); err != nil {
		return loop.Outcome{}, err
	}
	return h.enter(ctx, v1alpha1.ServerStateAvailable)
}

// ensureDiscoveryConfiguration also rewrites the ignition, which names the registry of whichever instance owns the server now.
func (h *host) ensureDiscoveryConfiguration(ctx context.Context) (*v1alpha1.ServerBootConfiguration, error) {
	if h.ensured != nil {
		return h.ensured, nil
	}
	name := metav1.ObjectMeta{Namespace: h.Options.Namespace, Name: h.server.Name}
	configuration := &v1alpha1.ServerBootConfiguration{ObjectMeta: name}
	err := h.Client.EnsureChild(ctx, h.server, configuration, func() {
		metav1.SetMetaDataAnnotation(&configuration.ObjectMeta, v1alpha1.TypeAnnotation, "Internal")
		metav1.SetMetaDataAnnotation(&configuration.ObjectMeta, v1alpha1.DefaultOSImageAnnotation, "true")
		configuration.Spec = v1alpha1.ServerBootConfigurationSpec{
			ServerRef:         v1alpha1.Reference{Name: h.server.Name},
			Image:             h.Options.ProbeOSImage,
			IgnitionSecretRef: &v1alpha1.Reference{Name: name.Name},
		}
	})
	if err != nil {
		return nil, err
	}
	login := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: name.Name + "-ssh"}}
	var fillErr error
	err = h.Client.EnsureChild(ctx, configuration, login, func() { fillErr = fillLogin(login) })
	if err = cmp.Or(err, fillErr); err != nil {
		return nil, err
	}
	ignition, err := renderIgnition(h.Options, h.server.Spec.SystemUUID, login)
	if err != nil {
		return nil, err
	}
	secret := &corev1.Secret{ObjectMeta: name}
	return configuration, h.Client.EnsureChild(ctx, configuration, secret, func() {
		secret.Data = map[string][]byte{"ignition": ignition, "format": []byte("fcos")}
	})
}

func (c *Controller) deleteDiscoveryConfiguration(ctx context.Context, server *v1alpha1.Server) error {
	key := client.ObjectKey{Namespace: c.Options.Namespace, Name: server.Name}
	return c.Client.DeleteChild(ctx, server, key, &v1alpha1.ServerBootConfiguration{})
}

func networkInterfaces(report registry.Report) []v1alpha1.NetworkInterface {
	neighbors := map[string][]v1alpha1.LLDPNeighbor{}
	for _, link := range report.LLDP {
		for _, neighbor := range link.Neighbors {
			neighbors[link.Name] = append(neighbors[link.Name], v1alpha1.LLDPNeighbor{
				MACAddress:        neighbor.ChassisID,
				PortID:            neighbor.PortID,
				PortDescription:   neighbor.PortDescription,
				SystemName:        neighbor.SystemName,
				SystemDescription: neighbor.SystemDescription,
			})
		}
	}
	var interfaces []v1alpha1.NetworkInterface
	for _, nic := range report.NetworkInterfaces {
		interfaces = append(interfaces, v1alpha1.NetworkInterface{
			Name:          nic.Name,
			MACAddress:    nic.MACAddress,
			IPs:           nic.IPAddresses,
			IP:            nic.IPAddress,
			CarrierStatus: nic.CarrierStatus,
			Neighbors:     neighbors[nic.Name],
		})
	}
	return interfaces
}
