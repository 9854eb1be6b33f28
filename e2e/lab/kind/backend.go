// Package kind runs labs on a kind cluster. Operators are pods, each instance has a worker of its own,
// and each of a scenario's networks is a container network, so the kernel keeps them apart.
package kind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kind/pkg/apis/config/defaults"

	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

const (
	agentName    = "bmclab-agent"
	operatorName = "metal-operator"

	// patience bounds each wait for the engine, the cluster or an agent.
	patience     = 3 * time.Minute
	pollInterval = 200 * time.Millisecond
	// startPatience bounds the wait for a pod that is to be signalled.
	startPatience = 30 * time.Second
)

// Options configure the cluster. The zero value uses kind's published node image.
type Options struct {
	// NodeImage must be in the engine already.
	NodeImage string
	// Subnet is the IPv4 /18 that the lab's networks are cut from. The default is [DefaultSubnet].
	Subnet netip.Prefix
	// Workers is how many the cluster starts with; see [WorkersFor]. A scenario that needs more costs a new cluster.
	Workers int
}

// Backend is a [lab.Backend]. It creates its cluster when first needed.
type Backend struct {
	Options
	// Operator is the program under test, a static Linux executable. The default is metal-operator.
	Operator     string
	OperatorArgs []string
	CRDs         []*apiextensionsv1.CustomResourceDefinition
	// GrantCRDs adds every right over the CRDs' kinds to the shipped role, for an operator that is not ours.
	GrantCRDs bool
	// Progress is told of what takes long.
	Progress io.Writer

	cluster *cluster
}

// WorkersFor returns how many workers serve all of the scenarios that can run.
func WorkersFor(scenarios ...*scenario.Scenario) int {
	workers := 0
	for _, s := range scenarios {
		if checkSupport(s) == nil {
			workers = max(workers, len(s.Instances))
		}
	}
	return workers
}

func checkSupport(s *scenario.Scenario) error {
	if len(s.Actors) > 0 {
		return &lab.UnsupportedError{Reason: "it has actors, which only the local backend runs"}
	}
	for _, size := range []struct {
		what        string
		count, most int
	}{
		{"BMCs", len(s.SelectBMCs(nil, nil)), maxBMCs},
		{"networks", len(segmentsOf(s)), maxNetworks},
		{"instances", len(s.Instances), maxInstances},
	} {
		if size.count > size.most {
			return &lab.UnsupportedError{Reason: fmt.Sprintf("it has %d %s, and the kind backend takes at most %d", size.count, size.what, size.most)}
		}
	}
	return nil
}

// Check reports what is wrong with the settings, without asking an engine.
func (b *Backend) Check() error {
	_, err := b.programOf(&scenario.Instance{})
	return errors.Join(CheckSubnet(b.subnet()), err)
}

func (b *Backend) subnet() netip.Prefix { return cmp.Or(b.Subnet, DefaultSubnet) }

func (b *Backend) programOf(instance *scenario.Instance) (program, error) {
	return findProgram(cmp.Or(instance.Operator, b.Operator, operatorName))
}

// Prepare implements [lab.Backend].
func (b *Backend) Prepare(ctx context.Context, plan lab.Plan) (lab.Site, error) {
	if err := checkSupport(plan.Scenario); err != nil {
		return nil, err
	}
	programs := map[string]program{}
	for _, instance := range plan.Scenario.Instances {
		found, err := b.programOf(&instance)
		if errors.Is(err, errNotStatic) {
			return nil, &lab.UnsupportedError{Reason: fmt.Sprintf("instance %s: %s", instance.Name, err)}
		} else if err != nil {
			return nil, err
		}
		programs[instance.Name] = found
	}
	if err := b.cleanCluster(ctx, len(plan.Scenario.Instances)); err != nil {
		return nil, err
	}
	s, err := newSite(ctx, b.cluster, plan, programs, b.OperatorArgs)
	if err != nil {
		// What is attached to what is no longer known.
		return nil, errors.Join(err, b.Close())
	}
	return s, nil
}

// cleanCluster reuses the cluster if it is large enough, and all that the last scenario wrote can be wiped.
func (b *Backend) cleanCluster(ctx context.Context, workers int) (err error) {
	if b.cluster != nil && len(b.cluster.workers) >= workers {
		if err = b.cluster.wipe(ctx); err == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		fmt.Fprintf(b.Progress, "  the cluster cannot be used again: %s\n", err)
	}
	if err := b.Close(); err != nil {
		return err
	}
	began := time.Now()
	if b.cluster, err = b.createCluster(ctx, max(workers, b.Workers, 1)); err == nil {
		fmt.Fprintf(b.Progress, "  the cluster is ready after %.0fs\n", time.Since(began).Seconds())
	}
	return err
}

func (c *cluster) wipe(ctx context.Context) error {
	return await(ctx, "the last scenario's objects to go", func(ctx context.Context) (bool, error) {
		err := lab.WipeEveryKind(ctx, c.admin, c.audit.log)
		// An admission policy stays in force for a moment after its deletion.
		if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		namespaces, err := c.core.Namespaces().List(ctx, metav1.ListOptions{})
		return err == nil && !slices.ContainsFunc(namespaces.Items, func(n corev1.Namespace) bool { return n.DeletionTimestamp != nil }), err
	})
}

// nodeImage pulls only kind's own image: a mistyped name should not become a download.
func (b *Backend) nodeImage(ctx context.Context, engine engine) (string, error) {
	const otherwise = "build one with `make node-image`, and name it with --node-image"
	image := cmp.Or(b.NodeImage, "docker.io/"+defaults.Image)
	if engine.hasImage(ctx, image) {
		return image, nil
	}
	if b.NodeImage != "" {
		return "", fmt.Errorf("%s has no node image %q: pull it, or %s", engine, image, otherwise)
	}
	fmt.Fprintf(b.Progress, "  pulling %s\n", image)
	if output, err := engine.command(ctx, "pull", "--quiet", image).CombinedOutput(); err != nil {
		return "", fmt.Errorf("kind's node image could not be pulled; without a registry, %s. %s printed: %s", otherwise, engine, output)
	}
	return image, nil
}

// Close removes the cluster and its networks.
func (b *Backend) Close() error {
	if b.cluster == nil {
		return nil
	}
	c := b.cluster
	b.cluster = nil
	return c.close()
}
