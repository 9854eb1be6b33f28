package main

import (
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/restmapper"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// TestGet covers what the CRDs give plain kubectl, beside the plugin.
func TestGet(t *testing.T) {
	c := newCluster(t)
	c.add(
		"a BMCSecret login stringData: {password: hunter2}, data: {username: aHVudGVyMg==}",
		bmc("a", "good", "192.0.2.1", "login")+", status: {state: Enabled}",
		bmc("a", "dead", "192.0.2.2", "login")+", status: {state: Error}",
		"a Server free spec: {systemUUID: a, bmcRef: {name: good}}, status: {state: Available, powerState: 'Off'}",
		"a Server taken spec: {systemUUID: b, bmcRef: {name: dead}, serverClaimRef: {namespace: default, name: web}}, "+
			"status: {state: Reserved, powerState: 'On'}",
		"a Server new spec: {systemUUID: c, bmcRef: {name: good}}",
		"a ServerClaim web spec: {image: os, power: 'On', serverRef: {name: taken}}, status: {phase: Bound}",
		"a ServerClaim waiting spec: {image: os, power: 'On'}, status: {phase: Unbound}",
		"a BIOSSettings failed spec: {version: x, serverRef: {name: free}}, status: {state: Failed}",
		"a BIOSSettings applied spec: {version: x, serverRef: {name: taken}}, status: {state: Applied}",
	)

	t.Run("the category has every kind", func(t *testing.T) {
		expander := restmapper.NewDiscoveryCategoryExpander(discovery.NewDiscoveryClientForConfigOrDie(c.adminConfig()))
		resources, _ := expander.Expand("metal")
		NewWithT(t).Expect(resources).To(And(HaveLen(len(v1alpha1.Kinds())), HaveEach(HaveField("Group", v1alpha1.Group))))
	})

	t.Run("fields select", func(t *testing.T) {
		g := NewWithT(t)
		for query, want := range map[string]string{
			"Server status.state=Available":                      "free",
			"Server status.state!=Available":                     "new taken",
			"Server status.state=":                               "new",
			"Server status.powerState=Off,spec.bmcRef.name=good": "free",
			"Server spec.serverClaimRef.name=web":                "taken",
			"BMC status.state=Error":                             "dead",
			"ServerClaim status.phase=Unbound":                   "waiting",
			"BIOSSettings status.state=Failed":                   "failed",
		} {
			kind, selector, _ := strings.Cut(query, " ")
			var list unstructured.UnstructuredList
			list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind + "List"))
			g.Expect(c.List(c.ctx, &list, client.MatchingFieldsSelector{Selector: fields.ParseSelectorOrDie(selector)})).To(Succeed())
			var names []string
			for _, item := range list.Items {
				names = append(names, item.GetName())
			}
			g.Expect(names).To(Equal(strings.Fields(want)), query)
		}
	})

	t.Run("kubectl lists a BMCSecret without its values", func(t *testing.T) {
		if _, err := exec.LookPath("kubectl"); err != nil {
			t.Skip("kubectl is not on PATH")
		}
		get := exec.CommandContext(c.ctx, "kubectl", "get", "metal", "-A", "-o", "wide",
			"--kubeconfig="+c.kubeconfig, "--cache-dir="+t.TempDir())
		output, err := get.CombinedOutput()
		NewWithT(t).Expect(string(output), err).To(And(
			ContainSubstring("bmcsecret.metal.ironcore.dev/login"), ContainSubstring("server.metal.ironcore.dev/free"),
			ContainSubstring("serverclaim.metal.ironcore.dev/web"), Not(MatchRegexp("hunter2|aHVudGVyMg")),
		))
	})
}
