package lab

import (
	"context"
	"encoding/json"
	"net/url"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/bmclab-dev/bmclab/redfishsim"
)

// reportInterval stands for the real probe's 30 seconds.
const reportInterval = time.Second

// probe is a host that booted from the network. While it is on and its boot configuration names a registry, it reports there.
type probe struct {
	redfishsim.Boot
	booted, due time.Time
}

func (b *bootService) runProbes(ctx context.Context, site Site) {
	var reports sync.WaitGroup
	defer reports.Wait()
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		for host, registry := range b.dueReports() {
			if site.Fleet().IsOn(host.BMC, host.System) {
				reports.Go(func() { report(ctx, site, registry, host) })
			}
		}
	}, 25*time.Millisecond)
}

// dueReports returns the registry of each host whose turn it is.
func (b *bootService) dueReports() map[redfishsim.Boot]string {
	b.mu.Lock()
	defer b.mu.Unlock()
	due := map[redfishsim.Boot]string{}
	for _, configuration := range b.configurations {
		probe, registry := b.probeOf(b.servers[configuration.server]), b.registries[configuration.ignition]
		// A host that booted before the configuration existed is running something else.
		if probe != nil && registry != "" && probe.booted.After(configuration.created) && time.Now().After(probe.due) {
			probe.due = time.Now().Add(reportInterval)
			due[probe.Boot] = registry
		}
	}
	return due
}

// probeOf finds a host that shows no UUID by its place. It reports the UUID that its Server gave it, as the real probe would.
func (b *bootService) probeOf(server bootedServer) *probe {
	if probe := b.probes[server.uuid]; probe != nil {
		return probe
	}
	for _, probe := range b.probes {
		if probe.HidesUUID && probe.BMC == server.bmc && probe.URI == server.uri {
			probe.UUID = server.uuid
			return probe
		}
	}
	return nil
}

// report ignores failures as the real probe does: it reports again.
func report(ctx context.Context, site Site, registry string, host redfishsim.Boot) {
	type networkInterface struct {
		Name          string `json:"name"`
		MACAddress    string `json:"macAddress"`
		CarrierStatus string `json:"carrierStatus"`
	}
	type data struct {
		Timestamp         time.Time          `json:"timestamp"`
		NetworkInterfaces []networkInterface `json:"networkInterfaces"`
	}
	body, err := json.Marshal(struct {
		SystemUUID string `json:"systemUUID"`
		Data       data   `json:"data"`
	}{host.UUID, data{time.Now(), []networkInterface{{"eth0", host.MAC, "up"}}}})
	if err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, reportInterval)
	defer cancel()
	if to, err := url.Parse(registry + "/register"); err == nil {
		_ = site.Report(ctx, to, body)
	}
}
