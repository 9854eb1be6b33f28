package profile_test

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const (
	bmcImage     = `{"ImageURI": "http://127.0.0.1/bmc-2.0.bin"}`
	corruptImage = `{"ImageURI": "http://127.0.0.1/bios-9.9-corrupt.bin"}`
	inventory    = "/redfish/v1/UpdateService/FirmwareInventory"
	startUpdate  = "/redfish/v1/UpdateService/Actions/UpdateService.StartUpdate"
	dellJobs     = "/redfish/v1/Managers/iDRAC.Embedded.1/Jobs"
)

// with adds properties to a request's body.
func with(body, properties string) string { return "{" + properties + ", " + body[1:] }

func at(applyTime, body string) string {
	return with(body, `"@Redfish.OperationApplyTime": "`+applyTime+`"`)
}

// progress sums a task up.
func progress(task sim.Reply) string {
	text := fmt.Sprint(task.Text("TaskState"), " ", task.At("PercentComplete"), " ", task.Text("TaskStatus"))
	for _, message := range document.Items[document.Object](task.Body, "Messages") {
		text += " " + strings.TrimPrefix(path.Ext(document.Text(message, "MessageId")), ".")
	}
	return text
}

// entriesWith returns the id and the name of each entry of the inventory that has a version.
func entriesWith(c sim.Client, version string) (entries []string) {
	for _, uri := range c.Get(inventory).Members() {
		if entry := c.Get(uri); entry.Text("Version") == version {
			entries = append(entries, fmt.Sprint(entry.Text("Id"), ", ", entry.Text("Name"), ", ", entry.At("Staged")))
		}
	}
	return entries
}

func TestEachVendorShowsAStagedImageItsOwnWay(t *testing.T) {
	for name, want := range map[string]struct{ bios, bmc string }{
		"generic":    {"BIOS-1-Staged, Staged BIOS, true", "BMC-Staged, Staged BMC firmware, true"},
		"dell":       {"BIOS-System.Embedded.1-Staged, Staged BIOS, true", "iDRAC.Embedded.1-Staged, Staged BMC firmware, true"},
		"hpe":        {"BIOS-1-Staged, System ROM, true", "BMC-Staged, iLO 5, true"},
		"lenovo":     {"UEFI-Pending, Firmware:UEFI, <nil>", "BMC-Primary-Pending, Firmware:BMC, <nil>"},
		"supermicro": {"Staging_BIOS, BIOS Staging, <nil>", "Staging_BMC, BMC Staging, <nil>"},
	} {
		t.Run(name, func(t *testing.T) {
			g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: name, Quirks: []string{"bmc-image-waits"}})
			idle := c.Get(inventory).Members()

			c.Post(sim.SimpleUpdate, biosImage)
			c.Post(sim.SimpleUpdate, bmcImage)
			g.Expect(entriesWith(c, "9.9")).To(ConsistOf(want.bios))
			g.Expect(entriesWith(c, "2.0")).To(ConsistOf(want.bmc))

			c.ResetManager()
			c.Power("On")
			g.Expect(c.Get(inventory).Members()).To(Equal(idle))
			g.Expect(c.State().FirmwareVersion + " " + c.Host().BIOSVersion).To(Equal("2.0 9.9"))
		})
	}
}

func TestADellBIOSJobWaitsForARebootUnlessItIsImmediate(t *testing.T) {
	for body, waits := range map[string]bool{biosImage: true, at("OnReset", biosImage): true, at("Immediate", biosImage): false} {
		g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: "dell", Quirks: []string{"task-awaits-boot"}, Power: machine.On})
		task := c.Post(sim.SimpleUpdate, body).Location()
		job := dellJobs + "/" + path.Base(task)
		if waits {
			g.Expect(c.Get(job).Text("JobState")+" "+c.Host().BIOSVersion).To(Equal("Scheduled 1.8.2"), body)
			c.Power("ForceRestart")
		}
		g.Expect(c.Get(job).Text("JobState")+" "+c.Host().BIOSVersion).To(Equal("Completed 9.9"), body)
		g.Expect(c.Get(task).Text("Name")).To(Equal("Firmware Update: BIOS"))
	}
}

func TestDeletingADellJobUnstagesItsImage(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: "dell", Quirks: []string{"task-awaits-boot"}})

	g.Expect(c.Delete(c.Post(sim.SimpleUpdate, biosImage).Location())).To(sim.Answer(204))
	c.Power("On")

	g.Expect(c.Host().BIOSVersion).To(Equal("1.8.2"))
	g.Expect(c.State().Updates).To(ConsistOf(HaveField("Failure", machine.Withdrawn)))
}

func TestAPurgedTaskLeavesAJobOnlyIfTheImageIsStaged(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: "dell", Quirks: []string{"task-purged"}})

	g.Expect(c.Get(c.Post(sim.SimpleUpdate, corruptImage).Location())).To(sim.Answer(404))
	g.Expect(c.Get(dellJobs).Members()).To(BeEmpty())

	task := c.Post(sim.SimpleUpdate, biosImage).Location()
	g.Expect(c.Get(task)).To(sim.Answer(404))
	g.Expect(c.Get(dellJobs + "/" + path.Base(task)).Text("JobState")).To(Equal("Scheduled"))
}

func TestSupermicroOnlyVerifiesUntilItIsToldToStart(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: "supermicro"})
	g.Expect(c.Post(startUpdate, `{}`)).To(sim.Answer(400, "NoOperation"))
	g.Expect(c.Post(sim.SimpleUpdate, at("Never", bmcImage))).To(sim.Answer(400, "ActionParameterValueNotInList"))

	verify := c.Post(sim.SimpleUpdate, at("OnStartUpdateRequest", with(bmcImage, `"Targets": ["/redfish/v1/Managers/1"]`)))
	g.Expect(verify.Text("Name") + " " + verify.Text("TaskState")).To(Equal("BMC Verify Completed"))
	g.Expect(c.State().FirmwareVersion).To(Equal("01.01.06"))

	g.Expect(c.Post(startUpdate, `{}`).Text("Name")).To(Equal("BMC Update"))
	g.Expect(c.State().FirmwareVersion).To(Equal("2.0"))
}

func TestABMCImageForTheNextResetWaitsForIt(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})

	task := c.Post(sim.SimpleUpdate, at("OnReset", bmcImage))
	g.Expect(task.Text("Payload/TargetUri")).To(Equal(sim.SimpleUpdate))
	g.Expect(c.State().FirmwareVersion).To(Equal("1.0.0"))

	c.Post(sim.ManagerReset, `{}`)
	g.Expect(c.State().FirmwareVersion).To(Equal("2.0"))
}

func TestWhatRuinsAnImageThatIsBeingWritten(t *testing.T) {
	power := func(kind string) func(sim.Client) { return func(c sim.Client) { c.Power(kind) } }
	restart := func(c sim.Client) { c.Post(sim.ManagerReset, `{}`) }
	for name, test := range map[string]struct {
		image string
		act   func(sim.Client)
		want  machine.Failure
	}{
		"power off":            {biosImage, power("ForceOff"), machine.Interrupted},
		"a reboot":             {biosImage, power("GracefulRestart"), machine.Interrupted},
		"a restart":            {biosImage, restart, machine.Interrupted},
		"a restart of its own": {bmcImage, restart, machine.Interrupted},
		"a bad image":          {corruptImage, func(sim.Client) {}, machine.BadImage},
		"a hand":               {biosImage, func(c sim.Client) { _ = c.FailUpdate() }, machine.BadImage},
		"not On while on":      {biosImage, power("On"), ""},
		"not another host":     {with(biosImage, `"Targets": ["/redfish/v1/Systems/2"]`), power("ForceOff"), ""},
		"not a host, the BMC":  {bmcImage, power("ForceOff"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Systems: 2, Power: machine.On})
			c.HoldUpdates()
			task := c.Post(sim.SimpleUpdate, test.image).Text("@odata.id")
			c.Clock.Advance(time.Hour)
			g.Expect(progress(c.Get(task))).To(Equal("Running 0 OK"))

			test.act(c)
			c.ReleaseUpdates()
			g.Expect(c.Reboot(0)).To(Succeed())
			g.Expect(c.Reboot(1)).To(Succeed())

			state := c.State()
			g.Expect(state.Updates).To(ConsistOf(HaveField("Failure", test.want)))
			g.Expect(state.Updates[0].End.Sub(state.Updates[0].Start)).To(Equal(time.Hour))
			versions := []string{state.FirmwareVersion, state.Systems[0].BIOSVersion, state.Systems[1].BIOSVersion}
			if test.want == "" {
				g.Expect(versions).To(ContainElement(state.Updates[0].Version))
				return
			}
			g.Expect(progress(c.Get(task))).To(HavePrefix("Exception 0 Critical"))
			g.Expect(versions).To(HaveEach("1.0.0"))
			g.Expect(c.FailUpdate()).To(MatchError(ContainSubstring("no update is running")))
		})
	}
}

func TestEachVendorReportsAFailureItsOwnWay(t *testing.T) {
	g := NewWithT(t)
	dell := sim.Start(t, redfishsim.Spec{Profile: "dell"})
	job := path.Base(dell.Post(sim.SimpleUpdate, corruptImage).Location())
	g.Expect(dell.Get(dellJobs + "/" + job).Text("JobState")).To(Equal("Failed"))

	hpe := sim.Start(t, redfishsim.Spec{Profile: "hpe"})
	g.Expect(hpe.Get(hpe.Post(sim.SimpleUpdate, corruptImage).Location())).To(sim.Answer(400, "GeneralError"))

	lenovo := sim.Start(t, redfishsim.Spec{Profile: "lenovo"})
	g.Expect(progress(lenovo.Post(sim.SimpleUpdate, corruptImage))).To(Equal("Completed 100 OK OperationTransitionedToJob"))
	g.Expect(lenovo.Get("/redfish/v1/JobService/Jobs/1").Text("JobState")).To(Equal("Exception"))
}

func TestAPrivateImageNeedsItsLoginWhichIsRecordedNowhere(t *testing.T) {
	const image = `{"ImageURI": "http://127.0.0.1/private/bios-9.9.bin?open-sesame-42"}`
	for body, want := range map[string]machine.Failure{
		with(image, `"Username": "image-reader", "Password": "open-sesame-42"`): "",
		strings.Replace(image, "//", "//image-reader:open-sesame-42@", 1):       "",
		with(image, `"Username": "open-sesame-42", "Password": "image-reader"`): machine.LoginRefused,
		image: machine.LoginRefused,
	} {
		g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})

		reply := c.Post(sim.SimpleUpdate, body)

		g.Expect(c.State().Updates).To(ConsistOf(HaveField("Failure", want)), body)
		g.Expect(fmt.Sprint(reply.Raw, c.State(), c.Entries(journal.Update))).NotTo(MatchRegexp("sesame|image-reader"))
	}
}

func TestTheJournalSaysWhatAnUpdateWasFor(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Systems: 2})

	c.Post(sim.SimpleUpdate, with(biosImage, `"Targets": ["/redfish/v1/Systems/2/Bios"]`))
	c.Anonymous().Post(sim.SimpleUpdate, bmcImage)
	c.Post(sim.SimpleUpdate, `{"ImageURI": "http://user:hush@images"}`)

	var got []string
	for _, entry := range c.Entries(journal.Update) {
		got = append(got, fmt.Sprintln(entry.Component, entry.System, entry.Version, entry.Update))
	}
	g.Expect(got).To(Equal([]string{"BIOS 1 9.9 1\n", "BMC -1 2.0 0\n", "BMC -1 images 2\n"}))
}
