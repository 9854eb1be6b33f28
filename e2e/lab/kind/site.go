package kind

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"sync"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// The files of a scenario's instances.
const (
	authoritiesFile = "bmc-ca.pem"
	macFile         = "mac-prefixes.yaml"
)

// site is one scenario's fleet and pods. Its instance i runs on worker i, and its segment j is the cluster's network j.
type site struct {
	cluster      *cluster
	scenario     *scenario.Scenario
	segments     []*segment
	programs     map[string]program // by instance
	operatorArgs []string
	fleet        *fleet
	// files are by name, and dir is their folder on each worker.
	files map[string][]byte
	dir   string
	// applied is what was applied for instances with an overlay.
	applied []client.Object
	// proxies serve the workers whose pods reach the API server through the faults.
	proxies map[*worker]io.Closer

	// ctx ends when the site closes.
	ctx  context.Context
	stop context.CancelFunc

	mu       sync.Mutex // guards replicas
	replicas []*replica
}

func newSite(ctx context.Context, c *cluster, plan lab.Plan, programs map[string]program, operatorArgs []string) (*site, error) {
	c.serial++
	s := &site{cluster: c, scenario: plan.Scenario, programs: programs, operatorArgs: operatorArgs, dir: fmt.Sprintf("/var/lib/bmclab/%d", c.serial)}
	s.proxies, s.segments = map[*worker]io.Closer{}, segmentsOf(s.scenario)
	s.ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	err := inOrder(ctx,
		func(ctx context.Context) error { return c.ensureNetworks(ctx, len(s.segments)) },
		s.attachWorkers,
		func(ctx context.Context) error { return s.startFleet(ctx, plan) },
		func(ctx context.Context) error {
			return sideBySide(s.workers(), func(w *worker) error { return s.equip(ctx, w) })
		},
		func(ctx context.Context) error { return s.startProxies(ctx, plan) },
	)
	if err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

func (s *site) workers() []*worker { return s.cluster.workers[:len(s.scenario.Instances)] }

func (s *site) workerOf(instance *scenario.Instance) *worker {
	return s.cluster.workers[slices.IndexFunc(s.scenario.Instances, func(other scenario.Instance) bool { return other.Name == instance.Name })]
}

// attachWorkers goes one at a time, because the engines' network tools share firewall chains.
func (s *site) attachWorkers(ctx context.Context) error {
	for i, w := range s.workers() {
		if err := s.cluster.attach(ctx, w, s.networksOf(i)); err != nil {
			return err
		}
		if err := tell(ctx, w.agent, agent.Isolate, s.cluster.subnet); err != nil {
			return err
		}
	}
	return nil
}

// networksOf returns those that worker i is to be attached to now.
func (s *site) networksOf(i int) (networks []*network) {
	for j, segment := range s.segments {
		if segment.isReachedBy(s.scenario.Instances[i]) {
			networks = append(networks, s.cluster.networks[j])
		}
	}
	return networks
}

// equip probes a worker's networks, and gives it its instance's images and files.
func (s *site) equip(ctx context.Context, w *worker) error {
	instance := &s.scenario.Instances[w.index]
	err := errors.Join(w.probe(ctx, s.cluster.networks[:len(s.segments)]), w.load(operatorImage, s.programs[instance.Name]))
	if instance.Replicas > 1 {
		err = errors.Join(err, w.load(agentImage, s.cluster.agent))
	}
	for name, content := range s.files {
		err = errors.Join(err, tell(ctx, w.agent, agent.WriteFile, agent.File{Path: path.Join(s.dir, name), Content: content}))
	}
	return err
}

func (s *site) API() (*rest.Config, *history.AuditLog) { return s.cluster.admin, s.cluster.audit.log }

func (s *site) Fleet() lab.Fleet { return s.fleet }

func (s *site) Certificates() []byte { return s.files[authoritiesFile] }

func (s *site) launched() []*replica {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.replicas)
}

// Report sends from the pod's own node, since this machine has no route to pods.
func (s *site) Report(ctx context.Context, to *url.URL, body []byte) error {
	host, err := netip.ParseAddr(to.Hostname())
	for _, r := range s.launched() {
		if err == nil && r.isAt(host) {
			return tell(ctx, r.worker.agent, agent.Post, agent.Posting{URL: to.String(), Body: body})
		}
	}
	return fmt.Errorf("%s is no running instance's address", to.Host)
}

func (s *site) Close() error {
	defer s.stop()
	err := errors.Join(sideBySide(s.launched(), (*replica).remove), s.stopProxies())
	for _, object := range s.applied {
		err = errors.Join(err, client.IgnoreNotFound(s.cluster.api.Delete(s.ctx, object)))
	}
	return err
}
