package kind

import (
	"bytes"
	"context"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"sync"

	"sigs.k8s.io/kind/pkg/cluster/nodes"
	"sigs.k8s.io/kind/pkg/cluster/nodeutils"

	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
)

// worker is the node of one instance at a time.
type worker struct {
	index int
	name  string
	node  nodes.Node
	agent *session

	mu       sync.Mutex // guards attached, which a starting replica reads
	attached []*network
	// images maps the name of each loaded image to its program.
	images map[string]program
}

func (c *cluster) startWorkers(ctx context.Context, count int) error {
	all, err := c.provider.ListNodes(c.name)
	if err != nil {
		return err
	}
	agentCode, err := os.ReadFile(c.agent.path)
	if err != nil {
		return err
	}
	for index := range count {
		w := &worker{index: index, name: c.workerName(index), images: map[string]program{}}
		found := slices.IndexFunc(all, func(node nodes.Node) bool { return node.String() == w.name })
		if found < 0 {
			return fmt.Errorf("kind made no node called %s", w.name)
		}
		w.node = all[found]
		if err := c.copyInto(ctx, w.name, tarFile{agentPath, agentCode}); err != nil {
			return err
		}
		if w.agent, err = startAgent(c.engine, w.name, "exec", "--interactive", w.name, agentPath, "node"); err != nil {
			return err
		}
		c.workers = append(c.workers, w)
	}
	return nil
}

// load gives the node an image that holds a program.
func (w *worker) load(image string, p program) error {
	if w.images[image] == p {
		return nil
	}
	archive, err := p.imageArchive(image)
	if err == nil {
		err = nodeutils.LoadImageArchive(w.node, bytes.NewReader(archive))
	}
	if err != nil {
		return fmt.Errorf("loading %s into %s: %w", p.path, w.name, err)
	}
	w.images[image] = p
	return nil
}

func (w *worker) networks() []*network {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.attached
}

// attach leaves a worker on exactly the wanted networks.
func (c *cluster) attach(ctx context.Context, w *worker, wanted []*network) error {
	for _, n := range c.networks {
		var args []string
		switch is, should := slices.Contains(w.networks(), n), slices.Contains(wanted, n); {
		case is == should:
			continue
		case should:
			args = []string{"network", "connect", "--ip", n.worker(w.index).String(), n.name, w.name}
		default:
			args = []string{"network", "disconnect", n.name, w.name}
		}
		if _, err := c.engine.run(ctx, args...); err != nil {
			return err
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.attached = wanted
	return nil
}

// probe checks that, of some networks, a worker reaches those that it is attached to and no other.
func (w *worker) probe(ctx context.Context, networks []*network) error {
	var beacons []netip.Addr
	for _, n := range networks {
		beacons = append(beacons, n.simulator())
	}
	reached, err := call(ctx, w.agent, agent.Probe, beacons)
	if err != nil {
		return err
	}
	for _, n := range networks {
		switch attached, reaches := slices.Contains(w.networks(), n), slices.Contains(reached, n.simulator()); {
		case attached && !reaches:
			return fmt.Errorf("node %s cannot reach the network %s (%s), which it is attached to", w.name, n.name, n.Prefix)
		case reaches && !attached:
			return fmt.Errorf("node %s reaches the network %s (%s), which it is not attached to", w.name, n.name, n.Prefix)
		}
	}
	return nil
}
