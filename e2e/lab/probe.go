package lab

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/netip"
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

func (b *bootService) runProbes(ctx context.Context, fleet Fleet) {
	sender := &http.Client{
		Transport:     &http.Transport{DisableKeepAlives: true},
		Timeout:       reportInterval,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	var reports sync.WaitGroup
	defer reports.Wait()
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		for host, registry := range b.dueReports() {
			if fleet.IsOn(host.BMC, host.System) {
				reports.Go(func() { report(ctx, sender, registry, host) })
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
		probe, registry := b.probes[b.servers[configuration.server]], b.registries[configuration.ignition]
		// A host that booted before the configuration existed is running something else.
		if probe != nil && registry != "" && probe.booted.After(configuration.created) && time.Now().After(probe.due) {
			probe.due = time.Now().Add(reportInterval)
			due[probe.Boot] = registry
		}
	}
	return due
}

// report ignores failures as the real probe does: it reports again.
func report(ctx context.Context, sender *http.Client, registry string, host redfishsim.Boot) {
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
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, registry+"/register", bytes.NewReader(body))
	if err != nil {
		return
	}
	// The URL is the operator's word, and a simulated host must not reach beyond this machine on it.
	if ip, err := netip.ParseAddr(request.URL.Hostname()); err != nil || !ip.IsLoopback() {
		return
	}
	request.Header.Set("Content-Type", "application/json")
	if response, err := sender.Do(request); err == nil {
		response.Body.Close()
	}
}
