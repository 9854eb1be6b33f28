package test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// These have the shapes of metal-operator's samples: a policy that is not Force, versions with
// spaces, an image that is no URL, and variables that build on each other.
func TestWhatMetalOperatorsUsersWriteActs(t *testing.T) {
	const firmware = `version: "A1 v2.0 (01/02/2020)", image: {URI: "A1 v2.0", transferProtocol: HTTPS}, ` +
		"updatePolicy: Normal, serverMaintenancePolicy: Enforced"
	r := newRig(t)
	r.start("--resource-polling-interval=100ms", "--power-polling-interval=100ms")
	enrol := func(name, maker string) {
		r.enrol(redfishsim.Spec{Name: name})
		r.patch("BMC", name, `{"metadata": {"labels": {"maker": "`+maker+`"}}}`)
		r.await("Server", name+"-system-0", "WaitingForBootConfiguration")
	}
	flashed := r.id + "-flashed"
	enrol(r.id, "a")
	enrol(flashed, "b")
	r.create("Secret", r.id, "stringData: {%s: key-7}", r.id)

	r.create("BMCSettingsSet", r.id, `spec: {bmcSelector: {matchLabels: {maker: a}}, bmcSettingsTemplate: {version: "1",
		settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "$(Name) $(Key)"}'},
		variables: [
			{key: Name, valueFrom: {fieldRef: {fieldPath: spec.bmcRef.name}}},
			{key: Key, valueFrom: {secretKeyRef: {namespace: default, name: %s, key: $(Name)}}}]}}`, r.id)
	r.await("BMCSettings", r.id+"-"+r.id, "Applied")

	// metal-operator gives the children of this kind generated names.
	set := r.create("BMCVersionSet", r.id, "metadata: {name: %s, annotations: {metal.ironcore.dev/operation: ignore}}, "+
		"spec: {bmcSelector: {matchLabels: {maker: b}}, bmcVersionTemplate: {%s}}", r.id, firmware)
	child := r.create("BMCVersion", r.id+"-x7k2q", `spec: {bmcRef: {name: %s}, version: "1", image: {URI: old}}`, flashed)
	r.await("BMCVersion", child.GetName(), "Completed")
	r.patch("BMCVersion", child.GetName(), fmt.Sprintf(
		`{"metadata": {"ownerReferences": [{"apiVersion": %q, "kind": %q, "name": %q, "uid": %q, "controller": true}]}}`,
		set.GetAPIVersion(), set.GetKind(), set.GetName(), set.GetUID()))
	r.Expect(metav1.IsControlledBy(r.get("BMCVersion", child.GetName()), set)).To(BeTrue())
	r.patch("BMCVersionSet", r.id, `{"metadata": {"annotations": null}}`)
	r.Eventually(func() any { return r.requests(flashed, journal.Update) }).Should(HaveLen(1), r.condition("BMCVersion", child.GetName(), "Ready"))
	r.Expect(r.list("BMCVersion")).To(HaveLen(1))
}
