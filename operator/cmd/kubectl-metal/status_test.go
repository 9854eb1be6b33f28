package main

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
	"github.com/bmclab-dev/bmclab/operator/internal/status"
)

// conditionFor is a condition of the first generation, which began some hours ago.
func conditionFor(hours int, kind, truth, reason, message string) string {
	since := time.Now().Add(-time.Duration(hours) * time.Hour).UTC().Format(time.RFC3339)
	return fmt.Sprintf("{type: %s, status: %q, reason: %s, message: %q, observedGeneration: 1, lastTransitionTime: %q}",
		kind, truth, reason, message, since)
}

func (c cluster) stored(kind, name string) client.Object {
	return &c.graph().Find(objectgraph.ID{Kind: kind, Name: name}).Unstructured
}

func (c cluster) adminConfig() *rest.Config {
	config, err := clientcmd.BuildConfigFromFlags("", c.kubeconfig)
	c.Expect(err).NotTo(HaveOccurred())
	return config
}

func (c cluster) status(args ...string) (report status.Report) {
	_, output := c.run(append([]string{"status", "-o", "json"}, args...)...)
	c.Expect(json.Unmarshal([]byte(output), &report)).To(Succeed(), output)
	return report
}

func itemFor(object, reason, message string) OmegaMatcher {
	return And(HaveField("Object", object), HaveField("Reason", reason), HaveField("Message", ContainSubstring(message)))
}

func TestStatus(t *testing.T) {
	c := newCluster(t)
	c.expect(1, Equal("No instance is running.\n"), "status")

	isReady := conditionFor(9, "Ready", "True", "Connected", "")
	ready := ", status: {conditions: [" + isReady + "]}"
	// Their notices date from the future, so that they are still running however long the test takes.
	c.addInstance("old", `{"host": "pod-0"}`, -time.Hour)
	c.addInstance("new", `{"watchFilter": "a", "election": "x/a", "host": "pod-1", "version": "v1.2.3"}`, -time.Hour)
	c.addInstance("dead", `{"watchFilter": "b"}`, time.Minute)
	c.add("a BMCSecret login stringData: {password: hunter2}", bmc("a", "good", "192.0.2.1", "login")+ready)
	c.expect(0, And(
		MatchRegexp(`watch-filter +unknown +pod-0 \(no election\)( +0){6}\n`),
		MatchRegexp(`watch-filter=a +v1.2.3 +pod-1 +1 +0 +0 +0 +2 +0\n\nNothing needs attention.\n$`),
	), "status")
	c.expect(0, Not(ContainSubstring("null")), "status", "-o", "json")

	gate := "metadata: {annotations: {" + v1alpha1.MaintenanceReadyAnnotation + ": %q}}, spec: {bmcRef: {name: good}}" + ready
	c.add(
		bmc("a", "dead", "192.0.2.2", "login")+", status: {conditions: ["+
			conditionFor(5, "Ready", "False", "ConnectionFailed", "refused\x1b[2J\nforged\u202e")+"]}",
		bmc("a", "slow", "192.0.2.3", "login")+", status: {conditions: ["+isReady+", "+
			conditionFor(4, "Responsive", "False", "Slow", "about 8s")+"]}",
		bmc("b", "orphan", "192.0.2.4", "login"), "b BMCSecret spare",
		"a Server edited spec: {systemUUID: a, bmcRef: {name: good}}"+ready,
		"a Server asked metadata: {annotations: {"+v1alpha1.DrainAnnotation+": b}}, spec: {systemUUID: z, bmcRef: {name: good}}"+ready,
		"a Server moved metadata: {annotations: {"+v1alpha1.MovingAnnotation+": b}}, spec: {systemUUID: b, bmcRef: {name: good}}"+ready,
		"a Endpoint ignored spec: {}, metadata: {annotations: {"+v1alpha1.OperationAnnotation+": ignore}}",
		"b Endpoint stuck spec: {}, metadata: {finalizers: [example.com/keep]}",
		"a UnmanagedServer idle "+fmt.Sprintf(gate, "true"), "a UnmanagedServer used "+fmt.Sprintf(gate, "true"),
		"a UnmanagedServer closed "+fmt.Sprintf(gate, "yes"),
		"a BIOSSettings tune spec: {version: x, unmanagedServerRef: {name: used}}"+ready,
	)
	c.Expect(c.Delete(c.ctx, c.stored("Endpoint", "stuck"))).To(Succeed())
	edit := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"indicatorLED": "Lit"}}`))
	c.Expect(c.Patch(c.ctx, c.stored("Server", "edited"), edit)).To(Succeed())

	report := c.status()
	justNow := And(HaveField("Since", BeTemporally("~", report.Time, 10*time.Minute)), HaveField("OrEarlier", true))
	c.Expect(report.Instances[1].Counts).To(Equal(status.Counts{NotReady: 3, Kinds: map[string]int{
		"BMCSecret": 1, "BMC": 3, "Server": 3, "Endpoint": 1, "UnmanagedServer": 3, "BIOSSettings": 1,
	}}))
	c.Expect(report.Unowned).To(ConsistOf(And(HaveField("Assignment", `its watch filter is "b"`), HaveField("Objects", 3))))
	c.Expect(report.NotReady).To(ConsistOf(
		itemFor("BMC/dead", "ConnectionFailed", "refused"),
		itemFor("BMC/orphan", status.NoStatus, "no running instance owns it"),
		itemFor("Endpoint/ignored", status.NoStatus, "has the operation ignore"),
		And(itemFor("Server/edited", status.Outdated, "generation 1, and the spec is at 2"), justNow),
	))
	c.Expect(report.Deleting).To(ConsistOf(itemFor("Endpoint/stuck", status.Finalizers, "example.com/keep; no running instance")))
	c.Expect(report.Moving).To(ConsistOf(
		And(itemFor("Server/moved", status.Moving, "run it again"), justNow), And(itemFor("Server/asked", status.Moving, "run it again"), justNow),
	))
	c.Expect(report.OpenGates).To(ConsistOf(
		And(itemFor("UnmanagedServer/idle", status.GateOpen, "nothing will close it"), justNow),
		itemFor("UnmanagedServer/used", status.GateOpen, "waits for BIOSSettings/tune"),
	))
	c.Expect(report.FailingBMCs).To(ConsistOf(itemFor("BMC/dead", "ConnectionFailed", "refused")))
	c.Expect(report.SlowBMCs).To(ConsistOf(itemFor("BMC/slow", "Slow", "about 8s")))

	c.expect(1, And(
		MatchRegexp(`Not Ready \(4\)\nOBJECT.*\nBMC/dead +5h\w* +ConnectionFailed +refused`),
		MatchRegexp(`Slow BMCs \(1\)\nOBJECT.*\nBMC/slow +4h\w* +Slow +about 8s\n`),
	), "status")
	for _, format := range []string{"table", "json"} {
		c.expect(1, And(ContainSubstring("forged"), Not(MatchRegexp(`hunter2|[\x1b\x{202e}]|(?m)^forged`))), "status", "-o", format)
	}
	c.Expect(c.status("--older-than=270m")).To(And(
		HaveField("NotReady", ConsistOf(HaveField("Object", "BMC/dead"))),
		HaveField("SlowBMCs", BeEmpty()), HaveField("OpenGates", BeEmpty()),
	))
	c.expect(2, ContainSubstring("must be table or json"), "status", "-o", "yaml")
	c.expect(2, ContainSubstring("must not be negative"), "status", "--older-than=-1s")
	c.expect(1, MatchRegexp(`Not listed: [1-9]\d* younger`), "status", "--older-than=270m")

	c.expectTheSameWithoutSecrets(report)
}

// expectTheSameWithoutSecrets reads the status as someone who may list no kind of secret, and none that the first release lacked.
func (c cluster) expectTheSameWithoutSecrets(whole status.Report) {
	c.add(
		"- ClusterRole viewer apiVersion: rbac.authorization.k8s.io/v1, rules: [{verbs: [list], "+
			"apiGroups: [coordination.k8s.io, "+v1alpha1.Group+"], resources: [leases, endpoints, bmcs, bmcusers, servers, "+
			"unmanagedservers, serverclaims, servermaintenances, serverbootconfigurations, biossettingssets, biossettings, bmcsettings]}]",
		"- ClusterRoleBinding viewer apiVersion: rbac.authorization.k8s.io/v1, "+
			"roleRef: {kind: ClusterRole, name: viewer}, subjects: [{kind: User, name: viewer}]",
	)
	config := c.adminConfig()
	config.Impersonate.UserName = "viewer"
	viewer, err := client.New(config, client.Options{})
	c.Expect(err).NotTo(HaveOccurred())
	c.Eventually(status.Read, time.Minute).WithArguments(c.ctx, viewer).Should(And(
		HaveField("Unread", ConsistOf("Secret", "ConfigMap", "BMCSecret",
			"BIOSVersion", "BIOSVersionSet", "BMCVersion", "BMCVersionSet", "BMCSettingsSet", "ServerReadinessRule")),
		HaveField("NotReady", HaveLen(len(whole.NotReady))),
	))
}
