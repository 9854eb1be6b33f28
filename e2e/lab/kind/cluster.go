package kind

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	kindcluster "sigs.k8s.io/kind/pkg/cluster"

	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/internal/controlplane"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// labNamespace holds the instances' pods and accounts.
const labNamespace = "bmclab"

// cluster is what the scenarios of a run share: the nodes, and the BMC networks made so far.
type cluster struct {
	footprint
	subnet    netip.Prefix
	agent     program
	provider  *kindcluster.Provider
	workspace *supervise.Workspace
	lock      *flock.Flock

	// admin is the scenarios' identity. The lab's own work goes through api and core, which are not audited.
	admin *rest.Config
	api   client.Client
	core  *corev1client.CoreV1Client
	audit *auditFeed

	workers  []*worker
	networks []*network
	// templates are the pods of the instances so far, by their overlay's name.
	templates map[string]*corev1.PodTemplateSpec
	// serial numbers scenarios and pods.
	serial int
}

func (b *Backend) createCluster(ctx context.Context, workers int) (*cluster, error) {
	c, err := b.planCluster(ctx)
	if err != nil {
		return nil, err
	}
	image, err := b.nodeImage(ctx, c.engine)
	if err != nil {
		return nil, err
	}
	has, err := readCapacity(ctx, c.engine, image)
	if err == nil {
		err = has.check(workers+1, b.Progress)
	}
	if err != nil {
		return nil, err
	}
	if c.workspace, err = supervise.NewWorkspace(); err != nil {
		return nil, err
	}
	c.lock = flock.New(filepath.Join(c.workspace.Dir, "lab.lock"))
	fmt.Fprintf(b.Progress, "  creating the kind cluster %s on %s, with %d worker(s)\n", c.name, c.engine, workers)
	err = inOrder(ctx,
		func(context.Context) error { return c.lock.Lock() },
		func(ctx context.Context) error { return c.createNetwork(ctx, c.name, networkIn(c.subnet, 0)) },
		c.loadSimulatorImage,
		func(ctx context.Context) error { return c.createNodes(ctx, image, workers) },
		c.connect,
		func(ctx context.Context) error { return controlplane.Prepare(ctx, c.admin, b.CRDs) },
		func(ctx context.Context) error { return c.startWorkers(ctx, workers) },
		c.settle,
	)
	if err == nil && b.GrantCRDs {
		err = c.grantAll(ctx, lab.RightsOver(b.CRDs))
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("creating the cluster: %w", err), c.close())
	}
	return c, nil
}

// planCluster makes nothing, so that what is missing shows at once.
func (b *Backend) planCluster(ctx context.Context) (*cluster, error) {
	engines, err := findEngines(ctx)
	if err != nil {
		return nil, err
	}
	c := &cluster{
		footprint: footprint{engines[0], "bmclab-" + strings.ToLower(rand.Text()[:8])},
		subnet:    b.subnet(), templates: map[string]*corev1.PodTemplateSpec{},
	}
	c.provider = kindcluster.NewProvider(kindcluster.ProviderWithDocker())
	if c.engine == podman {
		c.provider = kindcluster.NewProvider(kindcluster.ProviderWithPodman())
	}
	networks, err := c.engine.networks(ctx)
	if err != nil {
		return nil, err
	}
	c.agent, err = findProgram(agentName)
	return c, errors.Join(err, checkFree(c.subnet, networks))
}

func inOrder(ctx context.Context, steps ...func(context.Context) error) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// sideBySide runs a step on every item at once, and waits for them all.
func sideBySide[T any](items []T, step func(T) error) error {
	var steps errgroup.Group
	for _, item := range items {
		steps.Go(func() error { return step(item) })
	}
	return steps.Wait()
}

func (c *cluster) loadSimulatorImage(ctx context.Context) error {
	archive, err := c.agent.imageArchive(c.simulatorImage())
	if err == nil {
		err = c.engine.feed(ctx, archive, c.workspace.Dir, "load")
	}
	return err
}

func (c *cluster) connect(ctx context.Context) error {
	own, err := clientcmd.BuildConfigFromFlags("", c.kubeconfigPath())
	if err != nil {
		return err
	}
	own.QPS = -1
	// This one is in system:masters, as the local backend's administrator is.
	kubeconfig, err := c.engine.run(ctx, "exec", c.controlPlaneName(), "cat", "/etc/kubernetes/super-admin.conf")
	if err != nil {
		return err
	}
	if c.admin, err = clientcmd.RESTConfigFromKubeConfig([]byte(kubeconfig)); err != nil {
		return err
	}
	c.admin.Host, c.admin.QPS = own.Host, -1
	if c.api, err = client.New(own, client.Options{}); err != nil {
		return err
	}
	if c.core, err = corev1client.NewForConfig(own); err != nil {
		return err
	}
	c.audit, err = followAudit(c.engine, c.controlPlaneName())
	return err
}

// settle cordons the workers, so that only the lab puts a pod on a BMC network, and waits until pods can work.
func (c *cluster) settle(ctx context.Context) error {
	if err := c.api.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: labNamespace}}); err != nil {
		return err
	}
	// kubeadm's token has done its work, and would show among a scenario's Secrets.
	if err := c.api.DeleteAllOf(ctx, &corev1.Secret{}, client.InNamespace(metav1.NamespaceSystem)); err != nil {
		return err
	}
	return sideBySide(c.workers, func(w *worker) error {
		return await(ctx, "node "+w.name+" to be ready", func(ctx context.Context) (bool, error) {
			node, err := c.core.Nodes().Patch(ctx, w.name, types.MergePatchType, []byte(`{"spec":{"unschedulable":true}}`), metav1.PatchOptions{})
			if err != nil || !slices.ContainsFunc(node.Status.Conditions, isReady) {
				return false, client.IgnoreNotFound(err)
			}
			// Pods reach the API server through kube-proxy's rules.
			rules, err := c.engine.run(ctx, "exec", w.name, "iptables", "--wait", "--table", "nat", "--list-rules")
			return strings.Contains(rules, "default/kubernetes:https cluster IP"), err
		})
	})
}

func isReady(condition corev1.NodeCondition) bool {
	return condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue
}

func await(ctx context.Context, what string, done wait.ConditionWithContextFunc) error {
	if err := wait.PollUntilContextTimeout(ctx, pollInterval, patience, true, done); err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}

func (c *cluster) close() error {
	for _, n := range c.networks {
		n.agent.hangUp()
	}
	for _, w := range c.workers {
		w.agent.hangUp()
	}
	if c.audit != nil {
		c.audit.stop()
	}
	err := c.remove()
	if err != nil {
		err = fmt.Errorf("removing the cluster ('bmclab down' tries again): %w", err)
	}
	return errors.Join(err, c.lock.Close(), c.workspace.Close())
}
