package main

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

func TestThePluginKnowsFirmware(t *testing.T) {
	const image = `version: "2", image: {URI: a, secretRef: {name: images}}`
	c := newCluster(t)
	c.add(
		"a BMCSecret login", bmc("a", "node", "192.0.2.1", "login"), "a Secret images apiVersion: v1",
		"a Server one spec: {systemUUID: a, bmcRef: {name: node}}",
		"a UnmanagedServer two spec: {bmcRef: {name: node}}",
		"a BIOSVersion one spec: {serverRef: {name: one}, serverMaintenanceRef: {namespace: default, name: own}, "+image+"}",
		"a ServerMaintenance own spec: {serverRef: {name: one}}",
		"a BIOSVersion two spec: {unmanagedServerRef: {name: two}, "+image+"}",
		"a BMCVersion node spec: {bmcRef: {name: node}, "+image+"}",
	)
	group := c.in("a")
	c.expect(0, ContainSubstring("reads Secret/$(manager-namespace)/images"), "move", "bmc/node", "--to", "b", "--dry-run")
	c.addInstance("a", `{"watchFilter": "a"}`, 0)
	c.addInstance("b", `{"watchFilter": "b"}`, 0)
	c.expect(0, ContainSubstring("Secret/default/images moved"), "move", "bmc/node", "--to", "b")
	c.Expect(c.in("b")).To(Equal(group))

	c.add("a BMCVersionSet all spec: {bmcSelector: {}, bmcVersionTemplate: {" + image + "}}")
	c.expect(1, MatchRegexp(`CrossReference +BMCVersionSet/all .* names Secret/default/images`), "audit")

	c.add(
		"b UnmanagedServer three spec: {bmcRef: {name: node}}, metadata: {annotations: {"+
			v1alpha1.MaintenanceReadyAnnotation+": 'true', "+v1alpha1.FlashingAnnotation+": a}}",
		"b BIOSVersion three spec: {unmanagedServerRef: {name: three}, "+image+"}, status: {state: Pending, flash: {version: '2', phase: Running, "+
			"requestTime: '2020-01-01T00:00:00.000000Z', phaseTime: '2020-01-01T00:00:00.000000Z'}}",
	)
	c.expect(1, And(
		ContainSubstring("BIOSVersion/three is busy: it has sent an image"),
		ContainSubstring("UnmanagedServer/three is busy: firmware is being installed"),
	), "move", "bmc/node", "--to", "a")
	c.expect(1, ContainSubstring("it waits for BMCVersion/node, BIOSVersion/three"), "status")

	// As in a cluster that has the first release's CRDs.
	crd := &unstructured.Unstructured{}
	crd.SetAPIVersion("apiextensions.k8s.io/v1")
	crd.SetKind("CustomResourceDefinition")
	crd.SetName("serverreadinessrules." + v1alpha1.Group)
	c.Expect(c.Delete(c.ctx, crd)).To(Succeed())
	c.Eventually(func() error { return c.Delete(c.ctx, crd) }, time.Minute).Should(MatchError(ContainSubstring("not found")))
	c.expect(1, ContainSubstring("CrossReference"), "audit")
}
