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
		"a Endpoint asked spec: {}, metadata: {annotations: {"+v1alpha1.DrainAnnotation+": x}}",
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
		finding(audit.UnfinishedMove, "Endpoint/asked", "until the move is run again"),
		finding(audit.TwoOwners, "Endpoint/shared", "and [gpu]"),
		finding(audit.CrossReference, "ServerClaim/default/web", "spec.ignitionSecretRef names Secret/default/unrelated"),
		finding(audit.SharedAddress, "BMC/twin", "BMC/good"),
	))
	c.Expect(code).To(Equal(1))
	c.expect(2, ContainSubstring("must be table or json"), "audit", "-o", "yaml")
}
