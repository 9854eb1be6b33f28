package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/internal/controlplane"
	"github.com/bmclab-dev/bmclab/operator/config"
	"github.com/bmclab-dev/bmclab/operator/internal/audit"
	"github.com/bmclab-dev/bmclab/operator/internal/move"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

// cluster is an API server with no operator, so that only the plugin changes anything.
type cluster struct {
	*WithT
	client.Client
	ctx        context.Context
	kubeconfig string
}

func newCluster(t *testing.T) cluster {
	log.SetLogger(logr.Discard())
	c := cluster{WithT: NewWithT(t), ctx: t.Context(), kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	crds, err := controlplane.ReadCRDs(config.CRDs)
	c.Expect(err).NotTo(HaveOccurred())
	plane, err := controlplane.Start(c.ctx, controlplane.Options{CRDs: crds, Progress: t.Output()})
	c.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { c.Expect(plane.Stop()).To(Succeed()) })
	c.Client, err = client.New(plane.Admin, client.Options{})
	c.Expect(err).NotTo(HaveOccurred())
	user, err := plane.AddUser("someone", "system:masters")
	c.Expect(err).NotTo(HaveOccurred())
	credentials, err := user.KubeConfig()
	c.Expect(errors.Join(err, os.WriteFile(c.kubeconfig, credentials, 0o600))).To(Succeed())
	return c
}

// add takes lines of "FILTER KIND NAME FIELDS", where - is no filter and FIELDS is the inside of a YAML flow map.
func (c cluster) add(lines ...string) {
	for _, line := range lines {
		parts := strings.SplitN(line+" ", " ", 4)
		object := &unstructured.Unstructured{}
		c.Expect(yaml.Unmarshal([]byte("{apiVersion: "+v1alpha1.GroupVersion.String()+", kind: "+parts[1]+", "+parts[3]+"}"), &object.Object)).To(Succeed())
		object.SetNamespace("default")
		object.SetName(parts[2])
		if parts[0] != "-" {
			object.SetLabels(map[string]string{v1alpha1.WatchFilterLabel: parts[0]})
		}
		status := object.Object["status"]
		c.Expect(c.Create(c.ctx, object)).To(Succeed(), line)
		if object.Object["status"] = status; status != nil {
			c.Expect(c.Status().Update(c.ctx, object)).To(Succeed())
		}
	}
}

func (c cluster) addInstance(name, notice string, age time.Duration) {
	c.add(fmt.Sprintf("- Lease %s apiVersion: coordination.k8s.io/v1, spec: {renewTime: %q}, metadata: {labels: {%[3]s/instance: x}, annotations: {%[3]s/instance-scope: %[4]q}}",
		name, time.Now().Add(-age).UTC().Format("2006-01-02T15:04:05.000000Z"), v1alpha1.Group, notice))
}

func bmc(filter, name, ip, secret string) string {
	return fmt.Sprintf("%s BMC %s spec: {access: {ip: %q}, protocol: {name: Redfish, port: 443}, bmcSecretRef: {name: %s}}", filter, name, ip, secret)
}

func (c cluster) run(args ...string) (code int, output string) {
	var out strings.Builder
	return run(c.ctx, append(args, "--kubeconfig="+c.kubeconfig), &out, &out), out.String()
}

func (c cluster) expect(code int, output OmegaMatcher, args ...string) {
	gotCode, gotOutput := c.run(args...)
	c.ExpectWithOffset(1, gotOutput).To(output)
	c.ExpectWithOffset(1, gotCode).To(Equal(code))
}

func (c cluster) graph() *objectgraph.Graph {
	everything, err := objectgraph.Read(c.ctx, c)
	c.Expect(err).NotTo(HaveOccurred())
	return everything
}

// in returns the objects that have a watch filter and are not marked as moving.
func (c cluster) in(filter string) (ids []string) {
	for _, object := range c.graph().Objects {
		if object.GetLabels()[v1alpha1.WatchFilterLabel] == filter && !v1alpha1.IsMoving(object) {
			ids = append(ids, object.ID.String())
		}
	}
	return ids
}

func TestTextFromTheClusterStaysText(t *testing.T) {
	c := newCluster(t)
	c.addInstance("default", `{"host": "a\u001b[2J\nforged\u202e"}`, 0)
	staysText := And(ContainSubstring("forged"), Not(MatchRegexp(`[\x1b\x{202e}]|(?m)^forged`)))
	for _, format := range []string{"table", "json"} {
		c.expect(0, staysText, "audit", "-o", format)
	}

	c.add("- BMCSecret secret", bmc("-", "node", "192.0.2.1", "secret"))
	move := []string{"move", "bmc/node", "--annotation", "--to", "a\x1b[2J\nforged\u202e"}
	c.expect(0, ContainSubstring("BMC/node moved"), move...)
	c.expect(0, And(ContainSubstring("The whole group has"), staysText), move...)
}

func TestAudit(t *testing.T) {
	c := newCluster(t)
	c.addInstance("default", `{"host": "pod-0"}`, 0)
	c.addInstance("deposed", `{"watchFilter": "a", "election": "x/a", "host": "old"}`, time.Second)
	c.addInstance("leader", `{"watchFilter": "a", "election": "x/a", "host": "pod-1"}`, 0)
	c.addInstance("dead", `{"watchFilter": "typo"}`, time.Minute)
	c.add("a BMCSecret login stringData: {password: hunter2}", bmc("a", "good", "2001:db8::1", "login"), "- Secret unrelated apiVersion: v1")
	c.expect(0, MatchRegexp(`watch-filter +pod-0 +0\n.*watch-filter=a +pod-1 +2\n\nNo findings`), "audit")

	c.addInstance("gpu", `{"labelSelector": "gpu"}`, 0)
	c.add(
		"typo Endpoint stuck spec: {}, metadata: {finalizers: [metal.ironcore.dev/endpoint]}",
		`- Endpoint shared spec: {}, metadata: {labels: {gpu: ""}}`,
		"- BMCSecret own", bmc("-", "twin", "2001:DB8:0::1", "own"),
		"a ServerClaim web spec: {image: os, power: x, ignitionSecretRef: {name: unrelated}, serverRef: {name: missing}}",
	)
	code, output := c.run("audit", "-o", "json")
	var report audit.Report
	c.Expect(json.Unmarshal([]byte(output), &report)).To(Succeed())
	finding := func(kind, object, detail string) OmegaMatcher {
		return And(HaveField("Type", kind), HaveField("Object", object), HaveField("Detail", ContainSubstring(detail)))
	}
	c.Expect(report.Findings).To(ConsistOf(
		finding(audit.NoOwner, "Endpoint/stuck", `"typo"; its finalizer will block its deletion`),
		finding(audit.TwoOwners, "Endpoint/shared", "and [gpu]"),
		finding(audit.CrossReference, "ServerClaim/default/web", "spec.ignitionSecretRef names Secret/default/unrelated"),
		finding(audit.SharedAddress, "BMC/twin", "BMC/good"),
	))
	c.Expect(code).To(Equal(1))
	c.expect(2, ContainSubstring("must be table or json"), "audit", "-o", "yaml")
}

// failingWriter stops a move after some patches.
type failingWriter struct {
	client.Writer
	left int
}

func (w *failingWriter) Patch(ctx context.Context, object client.Object, patch client.Patch, options ...client.PatchOption) error {
	if w.left--; w.left < 0 {
		return errors.New("interrupted")
	}
	return w.Writer.Patch(ctx, object, patch, options...)
}

// racingClient deletes an object just before the first patch.
type racingClient struct {
	client.Client
	doomed client.Object
}

func (r *racingClient) Patch(ctx context.Context, object client.Object, patch client.Patch, options ...client.PatchOption) error {
	return errors.Join(client.IgnoreNotFound(r.Delete(ctx, r.doomed)), r.Client.Patch(ctx, object, patch, options...))
}

func TestAMoveOutlastsAMemberThatIsDeleted(t *testing.T) {
	c := newCluster(t)
	c.add("a BMCSecret login", bmc("a", "node", "192.0.2.1", "login"), "a BMCUser robot spec: {userName: u, roleID: r, bmcRef: {name: node}}")
	doomed := &unstructured.Unstructured{}
	doomed.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("BMCUser"))
	doomed.SetName("robot")
	m := mover{root: objectgraph.ID{Kind: "BMC", Name: "node"}, to: move.Destination{Key: v1alpha1.WatchFilterLabel, Value: "b"}, stdout: t.Output(), stderr: t.Output()}
	c.Expect(m.run(c.ctx, &racingClient{c, doomed})).To(Succeed())
	c.Expect(c.in("b")).To(ConsistOf("BMC/node", "BMCSecret/login"))
}

func TestMove(t *testing.T) {
	c := newCluster(t)
	c.add(
		"a BMCSecret login", bmc("a", "node", "192.0.2.1", "login"),
		"a Server one spec: {systemUUID: a, bmcRef: {name: node}}, status: {state: Available}",
		"a UnmanagedServer two spec: {bmc: {address: 192.0.2.1, protocol: {name: Redfish, port: 443}, bmcSecretRef: {name: login}}}",
		"a BIOSSettings tune spec: {version: x, serverRef: {name: one}}",
		"a Secret bind apiVersion: v1",
		"a BMCSettings time spec: {version: x, BMCRef: {name: node}, variables: [{key: A, valueFrom: {secretKeyRef: {namespace: default, name: bind, key: k}}},"+
			" {key: B, valueFrom: {configMapKeyRef: {namespace: default, name: $(A), key: k}}}]}",
		"stranger BMCUser sly spec: {userName: u, roleID: r, bmcRef: {name: node}}",
	)
	group := c.in("a")
	c.expect(0, And(ContainSubstring("BMCSecret/login would move"), ContainSubstring("no running instance owns"), ContainSubstring("reads ConfigMap/default/$(A)")), "move", "server/one", "--to", "b", "--dry-run")
	c.Expect(c.in("a")).To(Equal(group))

	for patches, done := 0, false; !done; patches++ {
		to := fmt.Sprint("b", patches)
		plan, err := move.NewPlan(c.graph(), objectgraph.ID{Kind: "Server", Name: "one"}, move.Destination{Key: v1alpha1.WatchFilterLabel, Value: to})
		c.Expect(err).NotTo(HaveOccurred())
		done = plan.Apply(c.ctx, &failingWriter{c, patches}, func(objectgraph.ID) {}) == nil
		c.expect(0, Not(BeEmpty()), "move", "server/one", "--to", to)
		c.Expect(c.in(to)).To(Equal(group), "after %d patches", patches)
	}
	c.expect(0, ContainSubstring("BMC/node moved"), "move", "bmcs", "node", "--to", "")
	c.Expect(c.in("")).To(Equal(group))

	c.add(bmc("-", "other", "192.0.2.2", "login"), "- ServerMaintenance fix spec: {serverRef: {name: one}}, status: {state: InMaintenance}")
	c.expect(1, And(
		ContainSubstring("BMCSecret/login is shared with BMC/other, which stays"),
		ContainSubstring("ServerMaintenance/default/fix is busy: its state is InMaintenance"),
	), "move", "server/one", "--to", "c")
	c.Expect(c.in("")).To(ContainElements(group))
	c.addInstance("default", "{}", 0)
	c.addInstance("gpu", `{"labelSelector": "gpu"}`, 0)
	c.expect(1, ContainSubstring("would be in both"), "move", "server/one", "--label", "gpu", "--to", "a")
	c.expect(2, ContainSubstring("Server/three does not exist"), "move", "server/three", "--to", "c")
	c.expect(2, ContainSubstring(`"to" not set`), "move", "server/one")
	c.expect(2, ContainSubstring("is not a label"), "move", "server/one", "--to", "a b")
}
