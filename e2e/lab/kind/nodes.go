package kind

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
	kindcluster "sigs.k8s.io/kind/pkg/cluster"
	kindexec "sigs.k8s.io/kind/pkg/exec"

	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// Paths in the nodes.
const (
	// policyFile, auditFile and manifestsDir, the operator's, are on the control plane.
	policyFile   = "/etc/bmclab/audit-policy.yaml"
	auditFile    = "/var/log/bmclab/audit.log"
	manifestsDir = "/etc/bmclab/operator"
	agentPath    = "/usr/local/bin/" + agentName
)

func (c *cluster) controlPlaneName() string { return c.name + "-control-plane" }

// workerName follows kind, which numbers from the second on.
func (c *cluster) workerName(index int) string {
	if index == 0 {
		return c.name + "-worker"
	}
	return c.name + "-worker" + strconv.Itoa(index+1)
}

// kubeadmPatches returns the same settings in both versions of kubeadm's file, since the node image decides which is used.
func kubeadmPatches() []string {
	const patch = `apiVersion: kubeadm.k8s.io/%s
kind: ClusterConfiguration
apiServer:
  extraArgs: %s
  extraVolumes:
    - {name: policy, hostPath: %[4]s, mountPath: %[4]s, pathType: File, readOnly: true}
    - {name: audit, hostPath: %[5]s, mountPath: %[5]s, pathType: DirectoryOrCreate}
controllerManager: {extraArgs: %[3]s}
scheduler: {extraArgs: %[3]s}
`
	// The size, in megabytes, keeps the log from rotating under its reader.
	audit := []string{"audit-policy-file", policyFile, "audit-log-path", auditFile, "audit-log-mode", "blocking", "audit-log-maxsize", "1000000"}
	// On a busy machine they would lose the election against nobody, and exit.
	unelected := []string{"leader-elect", "false"}
	write := func(whole, each string, flags []string) string {
		var items []string
		for i := 0; i < len(flags); i += 2 {
			items = append(items, fmt.Sprintf(each, flags[i], flags[i+1]))
		}
		return fmt.Sprintf(whole, strings.Join(items, ", "))
	}
	version := func(name, whole, each string) string {
		return fmt.Sprintf(patch, name, write(whole, each, audit), write(whole, each, unelected), policyFile, filepath.Dir(auditFile))
	}
	return []string{version("v1beta3", "{%s}", "%q: %q"), version("v1beta4", "[%s]", "{name: %q, value: %q}")}
}

// createNodes copies the control plane's files in while kind is at work, since kind has no step between starting a
// node and running kubeadm. Their order does not matter: the kubelet holds the API server back until its policy exists.
func (c *cluster) createNodes(ctx context.Context, image string, workers int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return c.runKind(ctx, image, workers) })
	group.Go(func() error { return c.equipControlPlane(ctx) })
	return group.Wait()
}

func (c *cluster) runKind(ctx context.Context, image string, workers int) error {
	config := &v1alpha4.Cluster{KubeadmConfigPatches: kubeadmPatches(), Nodes: []v1alpha4.Node{{Role: v1alpha4.ControlPlaneRole}}}
	for range workers {
		config.Nodes = append(config.Nodes, v1alpha4.Node{Role: v1alpha4.WorkerRole})
	}

	created := make(chan error, 1)
	go func() {
		created <- c.onOwnNetwork(func() error {
			return c.provider.Create(c.name, kindcluster.CreateWithV1Alpha4Config(config), kindcluster.CreateWithNodeImage(image),
				kindcluster.CreateWithKubeconfigPath(c.kubeconfigPath()), kindcluster.CreateWithRetain(true))
		})
	}()
	select {
	case err := <-created:
		if failed := kindexec.RunErrorForError(err); failed != nil {
			return fmt.Errorf("%w. It printed:\n%s", err, supervise.Excerpt(string(failed.Output)))
		}
		return err
	case <-ctx.Done():
	}
	// kind cannot be cancelled, but it gives up when its nodes vanish. What stays is reported by the last removal.
	for {
		_ = c.removeContainers()
		select {
		case <-created:
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

func (c *cluster) kubeconfigPath() string { return filepath.Join(c.workspace.Dir, "kubeconfig") }

// environment guards the variable by which kind is told its network. It has no other way.
var environment sync.Mutex

// onOwnNetwork keeps kind from making its usual network, which has no label and which it never removes.
func (c *cluster) onOwnNetwork(create func() error) error {
	environment.Lock()
	defer environment.Unlock()
	variable := "KIND_EXPERIMENTAL_" + strings.ToUpper(string(c.engine)) + "_NETWORK"
	before := os.Getenv(variable)
	if err := os.Setenv(variable, c.name); err != nil {
		return err
	}
	return errors.Join(create(), os.Setenv(variable, before))
}
