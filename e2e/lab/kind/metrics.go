package kind

import (
	"context"
	"errors"
	"net/http"
	"net/netip"

	"github.com/bmclab-dev/bmclab/e2e/lab/internal/scrape"
	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
)

// metricsPortName is the port of the shipped Deployment that its PodMonitor scrapes too.
const metricsPortName = "metrics"

// Metrics implements [lab.Monitored]. It has the latest pod of each replica.
func (s *site) Metrics() map[string]http.Handler {
	handlers := map[string]http.Handler{}
	for _, r := range s.launched() {
		handlers[r.sender] = scrape.Handler(r.sender, r.scrape)
	}
	return handlers
}

// scrape asks from the pod's own node, since this machine has no route to pods.
func (r *replica) scrape(ctx context.Context) ([]byte, error) {
	address := r.currentAddress()
	if !address.IsValid() {
		return nil, errors.New("its pod is not running")
	}
	for _, port := range r.pod.Spec.Containers[0].Ports {
		if port.Name == metricsPortName {
			return call(ctx, r.worker.agent, agent.Scrape, netip.AddrPortFrom(address, uint16(port.ContainerPort)))
		}
	}
	return nil, errors.New("its pod has no port called " + metricsPortName)
}
