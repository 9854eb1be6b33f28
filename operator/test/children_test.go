package test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/config"
	"github.com/bmclab-dev/bmclab/redfishsim"
)

// children maps each kind that the operator creates to the kinds of its parents.
var children = map[string][]string{
	"BMCSecret":               {"Endpoint", "BMCUser"},
	"BMC":                     {"Endpoint"},
	"Server":                  {"BMC"},
	"ServerBootConfiguration": {"Server", "ServerClaim", "ServerMaintenance"},
	"Secret":                  {"ServerBootConfiguration"},
	"ServerMaintenance":       {"BIOSSettings", "BMCSettings", "BIOSVersion", "BMCVersion"},
	"BIOSSettings":            {"BIOSSettingsSet"},
	"BMCSettings":             {"BMCSettingsSet"},
	"BIOSVersion":             {"BIOSVersionSet"},
	"BMCVersion":              {"BMCVersionSet"},
}

func TestTheRoleAllowsNoOtherChildren(t *testing.T) {
	g := NewWithT(t)
	var role rbacv1.ClusterRole
	g.Expect(yaml.Unmarshal(config.Role, &role)).To(Succeed())
	var creatable, known []string
	for _, rule := range role.Rules {
		if slices.Contains(rule.Verbs, "create") && (rule.APIGroups[0] == v1alpha1.Group || rule.APIGroups[0] == "") {
			creatable = append(creatable, rule.Resources...)
		}
	}
	for kind := range children {
		known = append(known, strings.TrimSuffix(strings.ToLower(kind), "s")+"s")
	}
	g.Expect(creatable).To(ConsistOf(known))
}

func TestEveryChildInheritsEachKindOfScope(t *testing.T) {
	for name, c := range map[string]struct {
		// ID in these stands for the rig's.
		args                string
		labels, annotations map[string]string
	}{
		"watch filter":               {labels: map[string]string{v1alpha1.WatchFilterLabel: "ID"}},
		"label selector":             {args: "--watch-label-selector=shard=ID,tier!=b", labels: map[string]string{"shard": "ID", "tier": "a"}},
		"annotation":                 {labels: map[string]string{v1alpha1.WatchFilterLabel: "ID"}, annotations: map[string]string{v1alpha1.ScopeAnnotation: "test"}},
		"expression":                 {args: "--watch-expression=object.metadata.labels.zone == 'a' && object.metadata.annotations['x/y'] == 'b'", labels: map[string]string{v1alpha1.WatchFilterLabel: "ID", "zone": "a"}, annotations: map[string]string{"x/y": "b"}},
		"expression that has a loop": {args: "--watch-expression=object.metadata.labels.exists(k, k.startsWith('zo'))", labels: map[string]string{v1alpha1.WatchFilterLabel: "ID", "zone": "a"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.labels, r.annotations = maps.Clone(c.labels), c.annotations
			for key, value := range r.labels {
				r.labels[key] = strings.ReplaceAll(value, "ID", r.id)
			}
			args := slices.DeleteFunc([]string{strings.ReplaceAll(c.args, "ID", r.id)}, func(arg string) bool { return arg == "" })
			if r.labels[v1alpha1.WatchFilterLabel] == "" {
				args = append(args, "--watch-filter=")
			}
			if value := c.annotations[v1alpha1.ScopeAnnotation]; value != "" {
				t.Setenv("ENABLE_ANNOTATION_SCOPING", "true")
				t.Setenv("SCOPE_ANNOTATION", value)
			}
			r.createEveryParent(args)
			for kind, parents := range children {
				r.Eventually(func() []string { return r.parentsOf(kind) }).Should(ConsistOf(parents), "the parents of each %s in the scope", kind)
			}
		})
	}
}

// parentsOf looks only at children that have all the rig's labels and annotations.
func (r *rig) parentsOf(kind string) []string {
	parents := map[string]bool{}
	for _, child := range r.list(kind) {
		inherited := true
		for key, value := range r.annotations {
			inherited = inherited && child.GetAnnotations()[key] == value
		}
		if parent := metav1.GetControllerOf(&child); parent != nil && inherited {
			parents[parent.Kind] = true
		}
	}
	return slices.Collect(maps.Keys(parents))
}

// createEveryParent leaves each child in place, since nothing plays the boot service or approves a maintenance.
func (r *rig) createEveryParent(args []string) {
	hardware := r.addHardware(redfishsim.Spec{Name: r.id})
	database := fmt.Sprintf("macPrefixes: [{macPrefix: aa, type: bmc, protocol: Redfish, port: %d, defaultCredentials: [{username: admin, password: password}]}]", hardware.Addr().Port())
	r.start(append(args, "--mac-prefixes-file="+r.file("macs.yaml", []byte(database)))...)
	r.create("Endpoint", r.id, `spec: {ip: 127.0.0.1, macAddress: "aa:00:00:00:00:01"}`)
	r.create("BMCUser", r.id, "spec: {bmcRef: {name: %s}, %s}", r.id, someUser)
	r.await("Server", r.id+"-system-0", "WaitingForBootConfiguration")
	r.create("ServerMaintenance", r.id+"-rescue", "spec: {serverRef: {name: %[1]s-system-0}, serverBootConfigurationTemplate: {name: a, spec: {serverRef: {name: %[1]s-system-0}}}}", r.id)

	tuned := r.createClaimedHost("tuned")
	r.create("BIOSSettingsSet", r.id, "spec: {serverSelector: %s, biosSettingsTemplate: {%s}}", tuned, turboOff)
	r.create("BMCSettingsSet", r.id,
		`spec: {bmcSelector: %s, bmcSettingsTemplate: {version: "1", settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "a"}'}}}`, tuned)
	// On one host, the BMC's settings would give their maintenance up to its update.
	updated := r.createClaimedHost("updated")
	r.create("BIOSVersionSet", r.id+"-firmware", "spec: {serverSelector: %s, biosVersionTemplate: {%s}}", updated, someImage)
	r.create("BMCVersionSet", r.id+"-firmware", "spec: {bmcSelector: %s, bmcVersionTemplate: {%s}}", updated, someImage)
}

// createClaimedHost returns a selector of the new Server and its BMC.
func (r *rig) createClaimedHost(role string) string {
	name := r.id + "-" + role
	uuid := r.enrol(redfishsim.Spec{Name: name}, "serverLifecycle: External").State().Systems[0].UUID
	r.create("Server", name, "metadata: {name: %[1]s, labels: {role: %[3]s}}, "+
		"spec: {systemUUID: %[2]s, bmcRef: {name: %[1]s}, serverClaimRef: {namespace: default, name: %[1]s}}", name, uuid, role)
	r.create("ServerClaim", name, "spec: {serverRef: {name: %s}, %s}", name, someClaim)
	// Watches of two kinds keep no order, and settings that see no Server ask for no maintenance.
	r.Eventually(r.condition("Server", name, v1alpha1.ConditionReady)).ShouldNot(BeEmpty())
	r.patch("BMC", name, `{"metadata": {"labels": {"role": "`+role+`"}}}`)
	return "{matchLabels: {role: " + role + "}}"
}

func TestAChildThatTheScopeWouldHideIsNotCreated(t *testing.T) {
	r := newRig(t)
	r.start("--watch-expression=object.kind != 'Server'")
	r.enrol(redfishsim.Spec{Name: r.id})
	r.await("BMC", r.id, "OutOfScope")
	r.Expect(r.list("Server")).To(BeEmpty())
}
