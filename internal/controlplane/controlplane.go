// Package controlplane installs and runs a private etcd and kube-apiserver, on loopback, through envtest.
// It reads no kubeconfig, so it cannot reach a real cluster.
package controlplane

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/bmclab-dev/bmclab/internal/ports"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

const startTimeout = 2 * time.Minute

// Options say what to start.
type Options struct {
	CRDs []*apiextensionsv1.CustomResourceDefinition
	// AuditPolicy, if set, turns the audit log on. It is written to AuditLog, and never to disk.
	AuditPolicy []byte
	AuditLog    io.Writer
	// Progress is told of a first-time installation.
	Progress io.Writer
}

// ControlPlane is a running API server.
type ControlPlane struct {
	// Admin may do anything, at any rate.
	Admin *rest.Config

	plane     envtest.ControlPlane
	workspace *supervise.Workspace
	ports     []ports.Port
	log       supervise.Tail
}

// Start starts a control plane and installs the CRDs.
func Start(ctx context.Context, options Options) (*ControlPlane, error) {
	assets, err := Assets(ctx, options.Progress)
	if err != nil {
		return nil, err
	}
	workspace, err := supervise.NewWorkspace()
	if err != nil {
		return nil, err
	}
	c := &ControlPlane{workspace: workspace}
	// envtest cannot be cancelled, but it notices when its processes die.
	stopWatching := context.AfterFunc(ctx, func() { workspace.Close() })
	err = c.start(ctx, assets, options)
	if !stopWatching() {
		err = ctx.Err()
	}
	if err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	return c, nil
}

func (c *ControlPlane) start(ctx context.Context, assets string, options Options) error {
	if err := c.configure(assets, options); err != nil {
		return err
	}
	if lacksWatchProgress(ctx, filepath.Join(assets, etcdProgram)) {
		c.plane.APIServer.Configure().Append("feature-gates", "WatchList=false")
	}
	if err := c.plane.Start(); err != nil {
		return fmt.Errorf("the control plane from %s did not start: %w. It printed:\n%s", assets, err, supervise.Excerpt(c.log.String()))
	}
	admin, err := c.plane.AddUser(envtest.User{Name: "bmclab", Groups: []string{"system:masters"}}, &rest.Config{QPS: -1})
	if err != nil {
		return err
	}
	c.Admin = admin.Config()
	return Prepare(ctx, c.Admin, options.CRDs)
}

func (c *ControlPlane) configure(assets string, options Options) error {
	for range 3 {
		port, err := ports.Reserve()
		if err != nil {
			return err
		}
		c.ports = append(c.ports, port)
	}
	etcdPort, peerPort, apiPort := c.ports[0], c.ports[1], c.ports[2]
	etcdPath, etcdErr := c.workspace.Guarded(filepath.Join(assets, etcdProgram))
	apiPath, apiErr := c.workspace.Guarded(filepath.Join(assets, apiServerProgram))
	dataDir, certDir := filepath.Join(c.workspace.Dir, "etcd"), filepath.Join(c.workspace.Dir, "certificates")
	if err := errors.Join(etcdErr, apiErr, os.Mkdir(dataDir, 0o700), os.Mkdir(certDir, 0o700)); err != nil {
		return err
	}

	etcd := &envtest.Etcd{
		Path: etcdPath, DataDir: dataDir, URL: &url.URL{Scheme: "http", Host: etcdPort.Address()},
		Err: &c.log, StartTimeout: startTimeout,
	}
	etcd.Configure().
		Set("listen-peer-urls", "http://"+peerPort.Address()).
		// The data dies with the process. envtest sets this only if --help lists it, which that of 3.4 does not.
		Set("unsafe-no-fsync", "true").
		// A lone member still waits out an election timeout before it serves. That is at least five heartbeats,
		// and one every 10 ms would take a fiftieth of a core for as long as it runs.
		Set("heartbeat-interval", "30").Set("election-timeout", "150")

	api := &envtest.APIServer{Path: apiPath, CertDir: certDir, Out: options.AuditLog, Err: &c.log, StartTimeout: startTimeout}
	api.Address, api.Port = "127.0.0.1", strconv.Itoa(apiPort.Number)
	// Without these two, the server does not start on a machine that has no default route.
	api.Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	// There is no other tenant to be fair to, and the queues cost processor time for each call.
	api.Configure().Set("enable-priority-and-fairness", "false").Set("max-requests-inflight", "0").Set("max-mutating-requests-inflight", "0")
	c.plane = envtest.ControlPlane{Etcd: etcd, APIServer: api}
	if options.AuditPolicy == nil {
		return nil
	}
	policy := filepath.Join(c.workspace.Dir, "audit-policy.yaml")
	api.Configure().Set("audit-policy-file", policy).Set("audit-log-path", "-").Set("audit-log-mode", "blocking")
	return os.WriteFile(policy, options.AuditPolicy, 0o600)
}

// lacksWatchProgress reports whether etcd is of the 3.4 series, as conda-forge's is. With that and watch-lists
// on, the API server waits in vain for its cache, and ends a watch that names no resource version with a 504.
func lacksWatchProgress(ctx context.Context, etcd string) bool {
	version, _ := exec.CommandContext(ctx, etcd, "--version").Output() // a broken etcd is reported when it starts
	return bytes.HasPrefix(version, []byte("etcd Version: 3.4."))
}

// AddUser returns the credentials of a user, who has no rights until a role is bound to it.
func (c *ControlPlane) AddUser(name string, groups ...string) (*envtest.AuthenticatedUser, error) {
	return c.plane.AddUser(envtest.User{Name: name, Groups: groups}, &rest.Config{QPS: -1})
}

// ServingCertificate returns the API server's own, with which a proxy on loopback can stand in for it.
func (c *ControlPlane) ServingCertificate() (tls.Certificate, error) {
	dir := c.plane.APIServer.CertDir
	return tls.LoadX509KeyPair(filepath.Join(dir, "apiserver.crt"), filepath.Join(dir, "apiserver.key"))
}

// Stop kills the processes, whose data is of no further use, and removes their files.
func (c *ControlPlane) Stop() error {
	err := c.workspace.Close()
	for _, port := range c.ports {
		port.Close()
	}
	return err
}
