package main

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
)

func TestEachProfileSurvivesARoundTrip(t *testing.T) {
	const password = "0pen-sesame"
	t.Setenv(passwordVariable, password)
	for _, name := range profile.Names() {
		t.Run(name, func(t *testing.T) {
			g, folder := NewWithT(t), filepath.Join(t.TempDir(), "capture")
			real := sim.Start(t, redfishsim.Spec{Profile: name, Password: password, Quirks: []string{"drives-need-license"}})

			g.Expect(command(t, "capture", real.URL(), folder, "-k", "--rate", "100000")).
				To(prints(`^Wrote \d+ resources and [1-9]\d* errors? to `))

			requests := real.Fleet.Journal().Select(journal.Filter{}, 0)
			g.Expect(requests).To(HaveEach(HaveField("Method", BeElementOf("", http.MethodGet))))
			spec := redfishsim.Spec{Name: "copy", Mockup: folder, Profile: name}
			changes, err := spec.Changes()
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(changes).To(HaveEach(HaveField("Reason", BeElementOf("identity", "tag", "clock", "accounts", "events"))))
			copied := sim.Start(t, spec)
			g.Expect(copied.Compare(folder, changes).Problems).To(BeEmpty())
			expectSameReplies(g, real, copied, changes)

			g.Expect(copied.Patch(copied.Host().URI, `{"Boot": {"BootSourceOverrideEnabled": "Once",
				"BootSourceOverrideTarget": "Pxe", "BootSourceOverrideMode": "UEFI"}}`)).To(sim.Answer(200))
			g.Expect(copied.InSession(copied.Login()).Power("On")).To(sim.Answer(204))
			g.Expect(copied.Host()).To(HaveField("Stage", machine.Network))
		})
	}
}

// expectSameReplies compares the copy with the BMC itself, so that it also finds what was never recorded.
func expectSameReplies(g Gomega, real, copied sim.Client, changes []redfishsim.Change) {
	listed := map[string][]string{}
	for _, change := range changes {
		listed[change.URI] = append(listed[change.URI], change.Property)
	}
	for uri, want := range real.Crawl() {
		got := copied.Get(uri)
		g.Expect(got.Status).To(Equal(want.Status), uri)
		for _, property := range sim.Differences(want.Body, got.Body) {
			g.Expect(listed[uri]).To(ContainElement(BeElementOf(property, "")), uri)
		}
	}
}

func TestCaptureSaysWhatIsInItsWay(t *testing.T) {
	t.Setenv(passwordVariable, "")
	g, real := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	capture := func(args ...string) result {
		return command(t, append([]string{"capture", real.URL(), filepath.Join(t.TempDir(), "new"), "--rate=100000"}, args...)...)
	}
	right := sim.WriteFile(t, t.TempDir(), "password", "\ufeff"+real.Password()+"\r\n")
	ca := sim.WriteFile(t, t.TempDir(), "ca.pem", string(real.Fleet.CertificatePEM()))

	g.Expect(capture("-k", "--password-file", sim.WriteFile(t, t.TempDir(), "empty", ""))).To(fails(exitUsage, "there is no password"))
	g.Expect(capture("--password-file", right)).To(fails(exitFailed, "name its certificate with --ca"))
	g.Expect(capture("--password-file", right, "--ca", right)).To(fails(exitUsage, "holds no PEM certificate"))
	g.Expect(capture("-k", "--password", "wrong")).To(fails(exitFailed, "refuses the user name or the password"))
	g.Expect(capture("--password-file", right, "--ca", ca, "--anonymize")).To(prints("^Wrote "))
}

func TestCheckListsWhatIsChangedInACapture(t *testing.T) {
	g, folder := NewWithT(t), t.TempDir()
	for name, content := range map[string]string{
		"index.json":           `{"@odata.id": "/redfish/v1", "Systems": {"@odata.id": "/redfish/v1/Systems"}}`,
		"Chassis/index.json":   `{"a": 1,}`,
		"Systems/index.json":   `{"Members": [{"@odata.id": "/redfish/v1/Systems/1"}]}`,
		"Systems/1/index.json": `{"PowerState": "On", "SerialNumber": "S1", "Oem": {"\u001b[2J": {"UUID": "U1"}}}`,
	} {
		sim.WriteFile(t, folder, "gpu/"+name, content)
	}
	fleet := sim.WriteFile(t, folder, "fleet.yaml", `fleet:
  - {name: a, count: 3, mockup: gpu}
  - {name: b, mockup: gpu, power: On, add: [uuid, boot, events, tasks]}
`)

	checked := command(t, "check", fleet)

	g.Expect(checked).To(prints(`(?s)^4 BMCs, 0 faults\n\na-0 and 2 more: .*gpu is served as captured, but for \d+ changes:\n` +
		`.*\naccounts +added +/redfish/v1/AccountService\n.*\npower +changed +/redfish/v1/Systems/1 PowerState\n` +
		`.*add: \[uuid, boot, events, tasks\]\n\nb: .*\nboot +added +/redfish/v1/Systems/1 Boot\n`))
	g.Expect(checked.Out).To(And(ContainSubstring("no state: Chassis/index.json: not JSON"), Not(ContainSubstring("\x1b"))))
	var decoded checkResult
	g.Expect(json.Unmarshal([]byte(command(t, "check", "--json", filepath.Join(folder, "gpu")).Out), &decoded)).To(Succeed())
	g.Expect(decoded.Captures).To(ConsistOf(HaveField("Changes", ContainElement(
		redfishsim.Change{Reason: "identity", How: "changed", URI: "/redfish/v1/Systems/1", Property: "SerialNumber"}))))
}
