package compat_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

const (
	gate     = "metal.ironcore.dev/maintenance-ready"
	openGate = `annotate: {set: {` + gate + `: "true"}, object: `
)

func TestTodaysOperatorTakesOverFromTheRelease(t *testing.T) {
	eachRelease(t, func(t *testing.T, old, now version) {
		// As in a Deployment, the instance keeps its identity, flags and MAC file, and only the program changes.
		program := filepath.Join(t.TempDir(), "metal-operator")
		install := func(v version) {
			_ = os.Remove(program) // it is not there at first
			NewWithT(t).Expect(os.Symlink(filepath.Join(v.bin, "metal-operator"), program)).To(Succeed())
		}
		install(old)
		withCluster(t, "testdata/upgrade.yaml", program, old.path(crdDir), func(c *cluster) {
			leaveWorkUnfinished(c)
			stored, handedOver := c.objects(), len(c.requests())

			c.upgradeCRDs(now.path(crdDir))
			expectNone(t, "with the new CRDs", lost(stored, c.objects(), ""))

			install(now)
			c.do(`instance: {name: prod, do: start}`)
			awaitRounds(c, handedOver)
			expectNone(t, "after the upgrade", lost(settled(stored), c.objects(), `resourceVersion`))

			finishWork(c)
			c.do(`instance: {name: prod, do: stop}`)
			c.Expect(writes(c.requests()[handedOver:])).To(ConsistOf(
				"open WriteBIOS",             // the gate was open, and nothing had been written
				"tuned Power", "tuned Power", // the restart for the staged values
				"claimed WriteAccount", // the rotation that was asked for
				"claimed Power",        // the release of the claim
			))
		})
	})
}

// leaveWorkUnfinished takes the released operator to where it has a claim, an account, staged values and open gates, and kills it.
func leaveWorkUnfinished(c *cluster) {
	c.awaitReady("Server/claimed-system-0", "Reserved")
	c.awaitReady("Server/idle-system-0", "Available")
	c.awaitReady("Server/tuned-system-0", "Reserved")
	c.awaitReady("BMCUser/robot", "LoginVerified")
	c.awaitReady("BMCSettings/ldap", "Applied")
	c.do(openGate + `UnmanagedServer/staged}`)
	c.awaitReady("BIOSSettings/staged", "RebootRequired")
	c.awaitAnnotations("UnmanagedServer/staged", Not(HaveKey(gate)))

	c.do(openGate + `[UnmanagedServer/open, UnmanagedServer/in-use]}`)
	c.do(`apply:
  apiVersion: metal.ironcore.dev/v1alpha1
  kind: BIOSSettings
  metadata: {name: tuned, labels: {metal.ironcore.dev/watch-filter: az-a}}
  spec:
    serverRef: {name: tuned-system-0}
    version: "2.1"
    serverMaintenancePolicy: Enforced
    settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]`)
	c.Eventually(func() []string { return writes(c.requests()) }).
		Should(ContainElements("open WriteBIOS", "in-use WriteBIOS", "tuned WriteBIOS"))
	c.do(`[{instance: {name: prod, do: kill}}, {clear: busy}, {clear: unanswered}]`)
	c.awaitAnnotations("UnmanagedServer/open", HaveKeyWithValue(gate, "true"))
	c.awaitAnnotations("UnmanagedServer/in-use", HaveKeyWithValue(gate, "true"))
}

// awaitRounds waits until the operator has gone on reading every BMC for more than two of the lab's resync periods.
// One that would repeat a write has had its chance by then.
func awaitRounds(c *cluster, since int) {
	c.Eventually(func(g Gomega) {
		first, span := map[string]time.Time{}, map[string]time.Duration{}
		for _, request := range c.requests()[since:] {
			if _, seen := first[request.BMC]; !seen {
				first[request.BMC] = request.Time
			}
			span[request.BMC] = request.Time.Sub(first[request.BMC])
		}
		g.Expect(span).To(And(HaveLen(len(c.lab.BMCs)), HaveEach(BeNumerically(">", 5*time.Second))))
	}).Should(Succeed())
}

// finishWork shows that today's operator has charge of all that the release left.
func finishWork(c *cluster) {
	c.awaitReady("BIOSSettings/tuned", "Applied")
	for _, host := range []string{"staged", "open", "in-use"} {
		c.awaitReady("BIOSSettings/"+host, "RebootRequired")
		c.awaitAnnotations("UnmanagedServer/"+host, Not(HaveKey(gate)))
		c.do(`host: {do: reboot, bmc: ` + host + `}`)
		c.awaitReady("BIOSSettings/"+host, "Applied")
	}
	c.do(`annotate: {object: BMCUser/robot, set: {metal.ironcore.dev/operation: rotate-credentials}}`)
	c.awaitAnnotations("BMCUser/robot", Not(HaveKey("metal.ironcore.dev/operation")))
	c.awaitReady("BMCUser/robot", "LoginVerified")
	c.do(`delete: {object: ServerClaim/default/web}`)
	c.awaitReady("Server/claimed-system-0", "Available")
}

// writes lists the requests that would change a BMC, whether or not they were carried out.
func writes(requests []journal.Entry) (found []string) {
	for _, request := range requests {
		if request.Op.Is(journal.Write) {
			found = append(found, request.BMC+" "+string(request.Op))
		}
	}
	return found
}

// settled returns the objects without the parts that move on when the unfinished changes do.
func settled(objects map[string]tree) map[string]tree {
	for _, path := range [][]string{
		{"BIOSSettings/open", "status"},
		{"BIOSSettings/in-use", "status"},
		{"UnmanagedServer/open", "metadata", "annotations"},
		{"UnmanagedServer/in-use", "metadata", "annotations"},
		{"BIOSSettings/tuned", "status"},
		{"ServerMaintenance/tuned"},
		{"Server/tuned-system-0", "metadata", "generation"},
		{"Server/tuned-system-0", "spec", "serverMaintenanceRef"},
		{"Server/tuned-system-0", "status"},
		{"ServerClaim/db", "metadata", "labels", "metal.ironcore.dev/maintenance-needed"},
	} {
		parent, last := objects, len(path)-1
		for _, key := range path[:last] {
			parent = members(parent[key])
		}
		delete(parent, path[last])
	}
	return objects
}
