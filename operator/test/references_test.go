package test

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
	"github.com/bmclab-dev/bmclab/redfishsim"
)

// referenceFields finds each field of the API whose name or type says that it names another object, as Kind:path.
func referenceFields(g *WithT) []string {
	var found []string
	var walk func(path string, of reflect.Type)
	walk = func(path string, of reflect.Type) {
		for of.Kind() == reflect.Pointer || of.Kind() == reflect.Slice {
			of = of.Elem()
		}
		if of.Kind() != reflect.Struct || of.PkgPath() != reflect.TypeFor[v1alpha1.BMC]().PkgPath() {
			return
		}
		if _, named := of.FieldByName("Name"); named && (strings.HasSuffix(path, "Ref") || strings.HasSuffix(of.Name(), "Reference")) {
			found = append(found, strings.Replace(path, ".", ":", 1))
			return
		}
		for field := range of.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			walk(strings.TrimSuffix(path+"."+name, "."), field.Type)
		}
	}
	scheme := runtime.NewScheme()
	g.Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
	for kind, of := range scheme.KnownTypes(v1alpha1.GroupVersion) {
		if !strings.HasSuffix(kind, "List") {
			walk(kind, of)
		}
	}
	return found
}

// In these texts, $X is the target, and $N names everything else: a BMCSecret, an External BMC, and the referrer.
const (
	protocol     = "protocol: {name: Redfish, port: $PORT}"
	onBMC        = "systemUUID: $UUID, bmcRef: {name: $N}"
	turboOff     = `version: "1", settingsFlow: [{name: a, priority: 1, settings: {ProcTurboMode: Disabled}}]`
	someClaim    = `image: os, power: "On"`
	someUser     = "userName: robot, roleID: ReadOnly"
	someSettings = `BMCRef: {name: $N}, version: "1"`
	someImage    = `version: "2.0", image: {URI: "http://images.invalid/2.0.bin"}`
	privateImage = `version: "2.0", image: {URI: "http://images.invalid/2.0.bin", secretRef: ` + namespacedX + "}"
	noTarget     = "{matchLabels: {none: a}}"
	namespacedX  = "{namespace: default, name: $X}"
)

// targets would each serve their referrer, if it could see them.
var targets = map[string]string{
	"Secret":                  "stringData: {key: value, username: a, password: b}",
	"ConfigMap":               "data: {key: value}",
	"BMCSecret":               login,
	"Endpoint":                "spec: {ip: 127.0.0.1}",
	"BMC":                     "spec: {access: {ip: 127.0.0.1}, serverLifecycle: External, bmcSecretRef: {name: $N}, " + protocol + "}",
	"Server":                  "spec: {" + onBMC + "}",
	"UnmanagedServer":         "spec: {bmcRef: {name: $N}}",
	"ServerClaim":             "spec: {serverRef: {name: $N}, " + someClaim + "}",
	"ServerMaintenance":       "spec: {serverRef: {name: $N}}",
	"ServerBootConfiguration": "spec: {serverRef: {name: $N}}",
	"BIOSSettings":            "spec: {serverRef: {name: $N}, " + turboOff + "}",
	"BMCSettings":             "spec: {" + someSettings + "}",
}

type referenceCase struct {
	// spec is the referrer's, and status is given to it at the start.
	spec, status string
	// withServer adds a Server on the BMC.
	withServer bool
	// settles is the reason of Ready where the operator does not follow the reference. Otherwise that is NotFound.
	settles string
}

var referenceCases = map[string]referenceCase{
	"BMC:spec.endpointRef":    {spec: "endpointRef: {name: $X}, serverLifecycle: External, bmcSecretRef: {name: $N}, " + protocol},
	"BMC:spec.bmcSecretRef":   {spec: "access: {ip: 127.0.0.1}, serverLifecycle: External, bmcSecretRef: {name: $X}, " + protocol},
	"BMC:spec.bmcSettingsRef": {spec: "access: {ip: 127.0.0.1}, serverLifecycle: External, bmcSecretRef: {name: $N}, bmcSettingsRef: {name: $X}, " + protocol, settles: "Connected"},

	"BMCUser:spec.bmcRef":                  {spec: "bmcRef: {name: $X}, " + someUser},
	"BMCUser:spec.bmcSecretRef":            {spec: "bmcRef: {name: $N}, bmcSecretRef: {name: $X}, " + someUser},
	"BMCUser:status.effectiveBMCSecretRef": {spec: someUser, status: `"effectiveBMCSecretRef": {"name": "$X"}`, settles: "InvalidSpec"},

	"Server:spec.bmcRef":                          {spec: "systemUUID: $UUID, bmcRef: {name: $X}"},
	"Server:spec.bmc.bmcSecretRef":                {spec: "systemUUID: $UUID, bmc: {address: 127.0.0.1, bmcSecretRef: {name: $X}, " + protocol + "}"},
	"Server:spec.serverClaimRef":                  {spec: onBMC + ", serverClaimRef: " + namespacedX},
	"Server:spec.serverMaintenanceRef":            {spec: onBMC + ", serverMaintenanceRef: " + namespacedX},
	"Server:spec.bootConfigurationRef":            {spec: onBMC + ", bootConfigurationRef: " + namespacedX, settles: "WaitingForBootConfiguration"},
	"Server:spec.maintenanceBootConfigurationRef": {spec: onBMC + ", maintenanceBootConfigurationRef: " + namespacedX, settles: "WaitingForBootConfiguration"},
	"Server:spec.biosSettingsRef":                 {spec: onBMC + ", biosSettingsRef: {name: $X}", settles: "WaitingForBootConfiguration"},

	"UnmanagedServer:spec.bmcRef":           {spec: "bmcRef: {name: $X}"},
	"UnmanagedServer:spec.bmc.bmcSecretRef": {spec: "bmc: {address: 127.0.0.1, bmcSecretRef: {name: $X}, " + protocol + "}"},

	"ServerClaim:spec.serverRef":         {spec: "serverRef: {name: $X}, " + someClaim},
	"ServerClaim:spec.ignitionSecretRef": {spec: "ignitionSecretRef: {name: $X}, " + someClaim},
	"ServerClaim:spec.userDataRef":       {spec: "userDataRef: {name: $X}, " + someClaim},

	"ServerBootConfiguration:spec.serverRef":         {spec: "serverRef: {name: $X}"},
	"ServerBootConfiguration:spec.ignitionSecretRef": {spec: "serverRef: {name: $N}, ignitionSecretRef: {name: $X}", withServer: true},

	"ServerMaintenance:spec.serverRef": {spec: "serverRef: {name: $X}"},
	"ServerMaintenance:spec.serverBootConfigurationTemplate.spec.serverRef": {
		spec: "serverRef: {name: $N}, serverBootConfigurationTemplate: {name: a, spec: {serverRef: {name: $X}}}", withServer: true, settles: "InMaintenance",
	},
	"ServerMaintenance:spec.serverBootConfigurationTemplate.spec.ignitionSecretRef": {
		spec: "serverRef: {name: $N}, serverBootConfigurationTemplate: {name: a, spec: {serverRef: {name: $N}, ignitionSecretRef: {name: $X}}}", withServer: true,
	},

	"BIOSSettings:spec.serverRef":            {spec: "serverRef: {name: $X}, " + turboOff},
	"BIOSSettings:spec.unmanagedServerRef":   {spec: "unmanagedServerRef: {name: $X}, " + turboOff},
	"BIOSSettings:spec.serverMaintenanceRef": {spec: "serverRef: {name: $N}, serverMaintenanceRef: " + namespacedX + ", " + turboOff, withServer: true},

	"BMCSettings:spec.BMCRef": {spec: `BMCRef: {name: $X}, version: "1"`},
	"BMCSettings:spec.serverMaintenanceRefs.serverMaintenanceRef": {
		spec: someSettings + `, settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "a"}'}, serverMaintenanceRefs: [{serverMaintenanceRef: ` + namespacedX + "}]",
	},
	"BMCSettings:spec.variables.valueFrom.objectFieldRef":  {spec: someSettings + ", variables: [{key: A, valueFrom: {objectFieldRef: {kind: BMC, name: $X, fieldPath: metadata.name}}}]"},
	"BMCSettings:spec.variables.valueFrom.configMapKeyRef": {spec: someSettings + ", variables: [{key: A, valueFrom: {configMapKeyRef: {namespace: default, name: $X, key: key}}}]"},
	"BMCSettings:spec.variables.valueFrom.secretKeyRef":    {spec: someSettings + ", variables: [{key: A, valueFrom: {secretKeyRef: {namespace: default, name: $X, key: key}}}]"},

	"BIOSVersion:spec.serverRef":            {spec: "serverRef: {name: $X}, " + someImage},
	"BIOSVersion:spec.unmanagedServerRef":   {spec: "unmanagedServerRef: {name: $X}, " + someImage},
	"BIOSVersion:spec.serverMaintenanceRef": {spec: "serverRef: {name: $N}, serverMaintenanceRef: " + namespacedX + ", " + someImage, withServer: true},
	"BIOSVersion:spec.image.secretRef":      {spec: "serverRef: {name: $N}, " + privateImage, withServer: true},

	"BMCVersion:spec.bmcRef":                {spec: "bmcRef: {name: $X}, " + someImage},
	"BMCVersion:spec.serverMaintenanceRefs": {spec: "bmcRef: {name: $N}, serverMaintenanceRefs: [" + namespacedX + "], " + someImage, withServer: true},
	"BMCVersion:spec.image.secretRef":       {spec: "bmcRef: {name: $N}, " + privateImage},

	// A set only hands its template on. Its children follow the references.
	"BIOSVersionSet:spec.biosVersionTemplate.image.secretRef": {
		spec: "serverSelector: " + noTarget + ", biosVersionTemplate: {" + privateImage + "}", settles: "Completed",
	},
	"BMCVersionSet:spec.bmcVersionTemplate.image.secretRef": {
		spec: "bmcSelector: " + noTarget + ", bmcVersionTemplate: {" + privateImage + "}", settles: "Completed",
	},
	"BMCSettingsSet:spec.bmcSettingsTemplate.variables.valueFrom.objectFieldRef":  setWithVariable("objectFieldRef: {kind: BMC, name: $X, fieldPath: metadata.name}"),
	"BMCSettingsSet:spec.bmcSettingsTemplate.variables.valueFrom.configMapKeyRef": setWithVariable("configMapKeyRef: {namespace: default, name: $X, key: key}"),
	"BMCSettingsSet:spec.bmcSettingsTemplate.variables.valueFrom.secretKeyRef":    setWithVariable("secretKeyRef: {namespace: default, name: $X, key: key}"),
}

func setWithVariable(source string) referenceCase {
	template := `{version: "1", variables: [{key: A, valueFrom: {` + source + "}}]}"
	return referenceCase{spec: "bmcSelector: " + noTarget + ", bmcSettingsTemplate: " + template, settles: "Applied"}
}

func TestEveryReferenceFieldHasACaseAndIsKnownToThePlugin(t *testing.T) {
	g := NewWithT(t)
	var known []string
	for kind, fields := range objectgraph.ReferenceFields {
		for field := range fields {
			known = append(known, kind+":"+field)
		}
	}
	g.Expect(slices.Collect(maps.Keys(referenceCases))).To(ConsistOf(referenceFields(g)))
	g.Expect(known).To(ConsistOf(referenceFields(g)))
}

func TestAForeignTargetIsAMissingOne(t *testing.T) {
	r := newRig(t)
	r.start()
	for i, field := range slices.Sorted(maps.Keys(referenceCases)) {
		t.Run(field, func(t *testing.T) {
			t.Parallel()
			referenceCases[field].run(r.in(t), field, fmt.Sprintf("%s-%d", r.id, i))
		})
	}
}

func (c referenceCase) run(r *rig, field, name string) {
	kind, path, _ := strings.Cut(field, ":")
	targetKind, target, referrer := objectgraph.ReferenceFields[kind][path], name+"-target", name+"-referrer"
	if kind == "Server" {
		referrer = name
	}
	hardware := r.enrol(redfishsim.Spec{Name: name}, "serverLifecycle: External")
	if kind == "BMC" { // a machine has only one
		hardware = r.addHardware(redfishsim.Spec{Name: referrer})
	}
	fill := strings.NewReplacer("$N", name, "$X", target, "$PORT", fmt.Sprint(hardware.Addr().Port()), "$UUID", hardware.State().Systems[0].UUID).Replace
	r.await("BMC", name, "Connected")
	if c.withServer {
		r.create("Server", name, "%s", fill(targets["Server"]))
		r.await("Server", name, "WaitingForBootConfiguration")
	}
	r.create(kind, referrer, "spec: {%s}", fill(c.spec))
	r.patchStatus(kind, referrer, fill(c.status))

	reason := cmp.Or(c.settles, "NotFound")
	r.await(kind, referrer, reason)
	whileMissing := r.statusAfterAPass(kind, referrer, "missing")
	foreign := r.withFilter("foreign").create(targetKind, target, "%s", fill(targets[targetKind]))
	r.Expect(r.statusAfterAPass(kind, referrer, "foreign")).To(Equal(whileMissing))
	r.Expect(r.get(targetKind, target).GetResourceVersion()).To(Equal(foreign.GetResourceVersion()))

	if reason == "NotFound" {
		ready := r.condition(kind, referrer, "Ready")
		r.Expect(ready()).To(HaveSuffix(`%s %q not found`, targetKind, target))
		r.patch(targetKind, target, fmt.Sprintf(`{"metadata": {"labels": {%q: %q}}}`, v1alpha1.WatchFilterLabel, r.id))
		r.Eventually(ready).WithTimeout(patience/2).ShouldNot(HavePrefix("NotFound"), "it heals before the next resync")
	}
}

func (r *rig) patchStatus(kind, name, fields string) {
	r.Expect(admin.Status().Patch(r.t.Context(), blank(kind, name), client.RawPatch(types.MergePatchType, []byte(`{"status": {`+fields+"}}")))).To(Succeed())
}

// statusAfterAPass makes the operator judge an object afresh, and returns the status without its times.
func (r *rig) statusAfterAPass(kind, name, note string) map[string]any {
	r.patchStatus(kind, name, `"conditions": null`)
	r.patch(kind, name, fmt.Sprintf(`{"metadata": {"annotations": {"target": %q}}}`, note))
	r.Eventually(r.condition(kind, name, "Ready")).ShouldNot(BeEmpty())
	status, _, _ := unstructured.NestedMap(r.get(kind, name).Object, "status")
	for _, condition := range status["conditions"].([]any) {
		delete(condition.(map[string]any), "lastTransitionTime")
	}
	return status
}
