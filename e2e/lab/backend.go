// Package lab builds the world of one scenario on a backend, acts on it, and
// plays the parts that a data centre has beside the operator.
package lab

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"

	"k8s.io/client-go/rest"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
)

// Backend is a place where labs run, one at a time.
type Backend interface {
	// Prepare starts a scenario's fleet beside an API server that has nothing left of other scenarios.
	Prepare(context.Context, Plan) (Site, error)
	Close() error
}

// UnsupportedError means that a backend cannot run a scenario, which is then skipped.
type UnsupportedError struct{ Reason string }

func (e *UnsupportedError) Error() string { return e.Reason }

// Plan is what a backend needs to know of a run.
type Plan struct {
	Scenario *scenario.Scenario
	// Seed decides the fleet's identities and passwords.
	Seed int64
	// OnBoot is called whenever a host boots.
	OnBoot func(redfishsim.Boot)
	// Intercept wraps a replica's way to the API server in the scenario's faults.
	// A site sends the calls of the instances in [scenario.Scenario.Proxied] through it.
	Intercept func(sender string, next http.RoundTripper) http.RoundTripper
	// Metrics asks for the replicas to serve metrics. See [Monitored].
	Metrics bool
}

// Specs describes an entry's BMCs to the simulator. Their passwords differ, so that credentials taken from the wrong secret do not work.
func (p Plan) Specs(entry scenario.FleetEntry) []redfishsim.Spec {
	var specs []redfishsim.Spec
	for _, name := range entry.BMCNames() {
		spec, sum := entry.Spec(name), sha256.Sum256(fmt.Appendf(nil, "%d/%s", p.Seed, name))
		spec.Password = fmt.Sprintf("Pw-%x", sum[:7])
		specs = append(specs, spec)
	}
	return specs
}

// Site is a backend, prepared for one scenario.
type Site interface {
	// API returns an administrator's access, and the log of everyone's calls.
	API() (*rest.Config, *history.AuditLog)
	Fleet() Fleet
	// Launch starts a replica under its own identity, with the flags of [OperatorArgs].
	Launch(instance *scenario.Instance, replica int) (Process, error)
	// Report posts JSON as a booted host. The URL is the operator's word, so the site refuses one that leads out of the lab.
	Report(ctx context.Context, to *url.URL, body []byte) error
	// Close ends whatever still runs.
	Close() error
}

// Monitored is a [Site] that can serve the metrics of its replicas.
type Monitored interface {
	// Metrics returns a handler of /metrics for each replica that was launched and has metrics, by instance/replica.
	Metrics() map[string]http.Handler
}

// Fleet is the simulated BMCs of a site.
type Fleet interface {
	// BMCs returns how to reach each BMC.
	BMCs() map[string]scenario.BMCValues
	// Host acts on one BMC's host, behind the operator's back.
	Host(bmc string, action *scenario.HostAction) error
	IsOn(bmc string, system int) bool
	AddFault(fault.Rule) error
	ClearFault(name string) error
	// Controls returns the simulator's control API by network, or under "" if one serves them all.
	Controls() map[string]http.Handler
	// Observe returns what the simulator has seen, up to the moment of the call.
	// With allGone, it first reads every connection to its end.
	Observe(ctx context.Context, allGone bool) (evidence history.Fleet, gaps []string, err error)
}

// Process is a running replica, with all that it has started.
type Process interface {
	// Terminate asks it to stop, and does not wait.
	Terminate()
	// Kill ends it, and waits.
	Kill()
	Pause()
	Resume()
	Exited() <-chan struct{}
	// ExitCode waits for it to exit.
	ExitCode() int
	// Output is what it has printed so far.
	Output() string
}
