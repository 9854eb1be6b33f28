package kind

import (
	"context"
	"fmt"
	"path"
)

// copyInto writes files into a node. The lab mounts nothing, because an engine in a
// virtual machine or a snap does not see this machine's files.
func (c *cluster) copyInto(ctx context.Context, node string, files ...tarFile) error {
	archive, err := tarOf(files...)
	if err == nil {
		err = c.engine.feed(ctx, archive, c.workspace.Dir, "cp", "-", node+":/")
	}
	if err != nil {
		return fmt.Errorf("copying files into %s: %w", node, err)
	}
	return nil
}

// equipControlPlane waits for the control plane's container, and gives it the audit policy and the operator's manifests.
func (c *cluster) equipControlPlane(ctx context.Context) error {
	policy, err := auditPolicy()
	if err != nil {
		return err
	}
	files := []tarFile{{policyFile, policy}}
	err = eachManifest(func(name string, content []byte) error {
		files = append(files, tarFile{path.Join(manifestsDir, name), content})
		return nil
	})
	if err != nil {
		return err
	}
	node := c.controlPlaneName()
	err = await(ctx, "node "+node+" to start", func(ctx context.Context) (bool, error) {
		running, err := c.engine.list(ctx, "ps", "--quiet", "--filter", "name="+node, "--filter", "status=running")
		return len(running) > 0, err
	})
	if err != nil {
		return err
	}
	return c.copyInto(ctx, node, files...)
}
