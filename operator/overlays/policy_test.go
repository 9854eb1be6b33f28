package overlays_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

var settingsKinds = []string{"BIOSSettings", "BMCSettings", "BIOSVersion", "BMCVersion"}

// flashed is the status of an update that has sent its image, with more fields for that record.
func flashed(more string) string {
	return `status: {state: Pending, flash: {version: "1", phase: Running, ` + more +
		`requestTime: "2020-01-01T00:00:00.000000Z", phaseTime: "2020-01-01T00:00:00.000000Z"}}`
}

func TestTheSharedPolicies(t *testing.T) {
	g, admin := NewWithT(t), deploy(t, "../config/cluster")
	busy := admin.create("Server", nil, "status: {state: Maintenance}")
	g.Eventually(admin.tryPatch, patience).WithArguments(busy, relabel("a")).ShouldNot(Succeed())
	g.Eventually(admin.tryDelete, patience).WithArguments(busy).ShouldNot(Succeed())

	for name, test := range map[string]func(Gomega, apiServer){
		"a busy object keeps its scope":           busyObjectsStay,
		"a drained object may change its scope":   drainedObjectsMove,
		"settings in progress are guarded":        settingsAreGuarded,
		"a server in maintenance is not deleted":  serversAreGuarded,
		"a BMC that is flashed is not deleted":    flashedBMCsAreGuarded,
		"an annotation lifts the settings' guard": guardsCanBeLifted,
	} {
		t.Run(name, func(t *testing.T) {
			admin := admin
			admin.t = t
			test(NewWithT(t), admin)
		})
	}
}

func busyObjectsStay(g Gomega, admin apiServer) {
	type row struct{ kind, state, occupation string }
	rows := []row{
		{"Server", "", ""},
		{"Server", "status: {state: Available}", ""},
		{"Server", "status: {state: Discovery}", "in discovery"},
		{"Server", "status: {state: Reserved}", "reserved"},
		{"Server", "spec: {serverClaimRef: {namespace: default, name: web}}", "reserved"},
		{"Server", "status: {state: Maintenance}", "in maintenance"},
		{"Server", "spec: {serverMaintenanceRef: {namespace: default, name: fix}}", "in maintenance"},
		{"ServerClaim", "status: {phase: Unbound}", ""},
		{"ServerClaim", "status: {phase: Bound}", "bound to a server"},
		{"ServerMaintenance", "status: {state: Pending}", ""},
		{"ServerMaintenance", "status: {state: InMaintenance}", "in maintenance"},
		{"BMC", "status: {state: Enabled}", ""},
		{"BMC", "metadata: {annotations: {" + v1alpha1.FlashingAnnotation + ": a}}", "being flashed"},
		{"UnmanagedServer", "", ""},
		{"UnmanagedServer", "metadata: {annotations: {" + v1alpha1.FlashingAnnotation + ": a}}", "being flashed"},
		{"BIOSVersion", flashed(""), "in progress"},
		{"BMCVersion", flashed("failure: UpgradeTaskFailed, "), ""},
	}
	for _, kind := range settingsKinds {
		rows = append(rows, row{kind, "status: {state: Applied}", ""}, row{kind, "status: {state: InProgress}", "in progress"})
	}
	for _, row := range rows {
		bare, labelled := admin.create(row.kind, nil, row.state), admin.create(row.kind, filtered("a"), row.state)
		outcome := Succeed()
		if row.occupation != "" {
			outcome = MatchError(MatchRegexp(`%s test-\w+ is busy: it is %s,`, row.kind, row.occupation))
		}
		g.Expect(admin.tryPatch(bare, relabel("a"))).To(outcome, "adding the label: %v", row)
		g.Expect(admin.tryPatch(bare, relabel("''"))).To(outcome, "adding an empty label: %v", row)
		g.Expect(admin.tryPatch(labelled, relabel("b"))).To(outcome, "changing the label: %v", row)
		g.Expect(admin.tryPatch(labelled, relabel("null"))).To(outcome, "removing the label: %v", row)
		g.Expect(admin.tryPatch(bare, "metadata: {annotations: {"+v1alpha1.ScopeAnnotation+": a}}")).To(outcome, "annotating: %v", row)
		g.Expect(admin.tryPatch(labelled, "metadata: {labels: {rack: r1}, annotations: {note: hello}}")).To(Succeed(), "other keys: %v", row)
	}
}

func drainedObjectsMove(g Gomega, admin apiServer) {
	const reserved = "status: {state: Reserved}"
	keys := func(request, answer string) string {
		return fmt.Sprintf("annotations: {%s: %s, %s: %s}", v1alpha1.DrainAnnotation, request, v1alpha1.DrainedAnnotation, answer)
	}
	with := func(keys string) string { return "metadata: {" + keys + "}\n" + reserved }
	relabelWith := func(keys string) string {
		return "metadata: {labels: {" + v1alpha1.WatchFilterLabel + ": a}, " + keys + "}"
	}
	busy := MatchError(ContainSubstring("is busy: it is reserved"))

	g.Expect(admin.tryPatch(admin.create("Server", nil, with(keys("a", "a"))), relabel("a"))).To(Succeed())
	for _, unanswered := range []string{keys("a", "null"), keys("a", "old"), keys("null", "a"), keys("''", "''")} {
		g.Expect(admin.tryPatch(admin.create("Server", nil, with(unanswered)), relabel("a"))).To(busy, unanswered)
	}
	g.Expect(admin.tryPatch(admin.create("Server", nil, reserved), relabelWith(keys("a", "a")))).To(busy, "asking, answering and moving at once")
	g.Expect(admin.tryPatch(admin.create("Server", nil, with(keys("a", "a"))), relabelWith(keys("null", "null")))).To(busy, "moving and releasing at once")
}

const (
	inProgress = "status: {state: InProgress}"
	newVersion = `spec: {version: "2"}`
)

func withOperation(operation string) string {
	return "metadata: {annotations: {" + v1alpha1.OperationAnnotation + ": " + operation + "}}\n"
}

func settingsAreGuarded(g Gomega, admin apiServer) {
	for _, kind := range settingsKinds {
		applied, working := admin.create(kind, nil, "status: {state: Applied}"), admin.create(kind, nil, inProgress)
		for _, change := range []string{newVersion, "spec: {retryPolicy: null}", "spec: {serverMaintenancePolicy: Enforced}"} {
			g.Expect(admin.tryPatch(applied, change)).To(Succeed())
			g.Expect(admin.tryPatch(working, change)).To(MatchError(MatchRegexp("is in progress: .*=allow-in-progress-update")), "%s: %s", kind, change)
		}
		waiting := admin.create(kind, nil, `status: {state: InProgress, conditions: [
  {type: Ready, status: "False", reason: WaitingForMaintenance, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}]}`)
		g.Expect([]error{admin.tryPatch(waiting, newVersion), admin.tryDelete(waiting), admin.tryDelete(applied)}).To(HaveEach(Succeed()))
		g.Expect(admin.tryDelete(working)).To(MatchError(MatchRegexp("is in progress: .*=allow-in-progress-delete")))

		operatorsOwn := map[string]string{
			"BIOSSettings": "spec: {serverMaintenanceRef: {namespace: default, name: fix}}",
			"BMCSettings":  "spec: {serverMaintenanceRefs: [{serverMaintenanceRef: {namespace: default, name: fix}}]}",
			"BIOSVersion":  "spec: {serverMaintenanceRef: {namespace: default, name: fix}}",
			"BMCVersion":   "spec: {serverMaintenanceRefs: [{namespace: default, name: fix}]}",
		}
		g.Expect(admin.tryPatch(working, operatorsOwn[kind]+"\nmetadata: {finalizers: [example.com/work]}")).To(Succeed())
	}
	g.Expect(admin.tryDelete(admin.create("BMCVersion", nil, flashed("")))).To(MatchError(ContainSubstring("is in progress")))
	g.Expect(admin.tryDelete(admin.create("BMCVersion", nil, flashed("failure: UpgradeTaskFailed, ")))).To(Succeed())
}

func guardsCanBeLifted(g Gomega, admin apiServer) {
	for _, kind := range settingsKinds {
		g.Expect(admin.tryPatch(admin.create(kind, nil, inProgress), withOperation("allow-in-progress-update")+newVersion)).To(Succeed())
		g.Expect(admin.tryDelete(admin.create(kind, nil, withOperation("allow-in-progress-update")+inProgress))).To(MatchError(ContainSubstring("is in progress")))
		doomed := admin.create(kind, nil, withOperation("allow-in-progress-delete")+inProgress)
		g.Expect(admin.tryPatch(doomed, newVersion)).To(Succeed())
		g.Expect(admin.tryDelete(doomed)).To(Succeed())
	}
}

func flashedBMCsAreGuarded(g Gomega, admin apiServer) {
	const held = "metadata: {annotations: {" + v1alpha1.FlashingAnnotation + ": a, " + v1alpha1.OperationAnnotation + ": %q}}"
	g.Expect(admin.tryDelete(admin.create("BMC", nil, ""))).To(Succeed())
	flashed := admin.create("BMC", nil, fmt.Sprintf(held, ""))
	g.Eventually(func() error { return admin.tryDelete(flashed) }, time.Minute).Should(MatchError(ContainSubstring("is being flashed")))
	g.Expect(admin.tryDelete(admin.create("BMC", nil, fmt.Sprintf(held, "allow-in-progress-delete")))).To(Succeed())
}

func serversAreGuarded(g Gomega, admin apiServer) {
	const inMaintenance = "status: {state: Maintenance}"
	g.Expect(admin.tryDelete(admin.create("Server", nil, "status: {state: Available}"))).To(Succeed())
	g.Expect(admin.tryDelete(admin.create("Server", nil, inMaintenance))).To(MatchError(ContainSubstring("is in maintenance")))
	g.Expect(admin.tryDelete(admin.create("Server", nil, withOperation("allow-in-progress-delete")+inMaintenance))).To(Succeed())
}
