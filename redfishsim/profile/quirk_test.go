package profile_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
)

// symptom provokes a quirk and returns what a client sees of it.
type symptom struct {
	provoke         func(sim.Client) any
	healthy, quirky any
}

func outcome(reply sim.Reply) string {
	return strings.TrimSpace(fmt.Sprint(reply.Status, " ", strings.Join(reply.Messages(), " ")))
}

func repeat(times int, send func() sim.Reply) (last string) {
	for range times {
		last = outcome(send())
	}
	return last
}

const pxeOnce = `{"Boot": {"BootSourceOverrideEnabled": "Once", "BootSourceOverrideTarget": "Pxe"}}`

var symptoms = map[string]symptom{
	"session-table-full": {func(c sim.Client) any {
		fourth, fifth := repeat(4, c.Login), repeat(1, c.Login)
		c.Delete(sim.Sessions + "/1")
		return fourth + ", " + fifth + ", " + repeat(1, c.Login)
	}, "201, 201, 201", "201, 503 RAC0218, 201"},

	"power-on-conflict": {func(c sim.Client) any {
		return outcome(c.Power("On")) + ", " + outcome(c.Power("On")) + ", " + outcome(c.Anonymous().Power("On"))
	}, "204, 204, 401 NoValidSession", "204, 409 PSU501, 401 NoValidSession"},

	"restart-while-off": {func(c sim.Client) any {
		return strings.Contains(c.Power("ForceRestart").Raw, `"MessageID": "iLO.0.10.InvalidOperationForSystemState"`)
	}, false, true},

	"boot-locked-in-post": {func(c sim.Client) any {
		c.Power("On")
		c.Clock.Advance(time.Second)
		during := outcome(c.Patch(sim.System, pxeOnce))
		c.Clock.Advance(time.Second)
		return during + ", " + outcome(c.Patch(sim.System, pxeOnce))
	}, "200, 200", "400 UnableToModifyDuringSystemPOST, 200"},

	"override-needs-target": {func(c sim.Client) any {
		return outcome(c.Patch(sim.System, strings.Replace(pxeOnce, "Pxe", "None", 1))) + ", " + outcome(c.Patch(sim.System, pxeOnce))
	}, "200, 200", "400 PropertyValueConflict, 200"},

	"bios-needs-apply-time": {func(c sim.Client) any {
		c.Patch(sim.PendingBIOS, turboOff)
		c.Power("On")
		return fmt.Sprintf("%v, %d pending", c.Host().BIOS["ProcTurboMode"], len(c.Host().PendingBIOS))
	}, "Disabled, 0 pending", "Enabled, 1 pending"},

	"bios-job-committed": {func(c sim.Client) any {
		patch := func() sim.Reply { return c.Patch(sim.PendingBIOS, turboOffOnReset) }
		second := repeat(2, patch)
		c.Power("On")
		return second + ", " + repeat(1, patch)
	}, "200, 200", "400 SYS011, 202"},

	"system-unavailable": {func(c sim.Client) any {
		c.Power("On")
		c.Clock.Advance(1300 * time.Millisecond)
		soon := outcome(c.Get(sim.System))
		c.Clock.Advance(600 * time.Millisecond)
		return soon + ", " + outcome(c.Get(sim.System))
	}, "200, 200", "503 SYS518 ServiceTemporarilyUnavailable, 200"},

	"wedged": {func(c sim.Client) any {
		root := c.Anonymous().Get(document.Root)
		c.ResetManager()
		return outcome(root) + " " + root.Header.Get("Content-Type") + ", " + outcome(c.Get(sim.System))
	}, "200 application/json, 200", "504 text/html, 200"},

	"if-match-required": {func(c sim.Client) any {
		return outcome(c.Patch(sim.System, pxeOnce)) + ", " + outcome(c.With("If-Match", "*").Patch(sim.System, pxeOnce))
	}, "200, 200", "428 PreconditionHeaderMissing, 200"},

	"quoted-etag-refused": {func(c sim.Client) any {
		quoted := outcome(c.With("If-Match", c.Get(sim.System).Header.Get("ETag")).Patch(sim.System, pxeOnce))
		bare := strings.Trim(c.Get(sim.System).Header.Get("ETag"), `W/"`)
		return quoted + ", " + outcome(c.With("If-Match", bare).Patch(sim.System, pxeOnce))
	}, "200, 200", "412 PreconditionFailed, 200"},

	"account-slots": {func(c sim.Client) any {
		user := c.As("user", "long enough")
		return fmt.Sprint(c.Post(sim.Accounts, newUser).Status, c.Patch(sim.Accounts+"/1", newUser).Status,
			c.Patch(sim.Accounts+"/3", newUser).Status, user.Get(sim.System).Status,
			c.Delete(sim.Accounts+"/3").Status, c.Patch(sim.Accounts+"/3", `{"UserName": ""}`).Status, user.Get(sim.System).Status)
	}, "201 409 404 200 404 404 200", "405 400 200 200 405 200 401"},

	"drives-need-license": {func(c sim.Client) any {
		return outcome(c.Get(sim.System+"/Storage/1")) + ", " + outcome(c.Get(sim.System+"/Storage/1/Drives/1"))
	}, "200, 200", "200, 403 OemLicenseNotPassed"},

	"paged-collections": {func(c sim.Client) any {
		first := c.Get(sim.System + "/Memory")
		next := first.Text("Members@odata.nextLink")
		if next == "" {
			return "one page"
		}
		return fmt.Sprintln(first.At("Members@odata.count"), len(first.Members()), path.Base(next), len(c.Get(next).Members()))
	}, "one page", "64 50 Memory?$skip=50 14\n"},

	"task-lost-after-update": {func(c sim.Client) any {
		return outcome(c.Get(c.Post(sim.SimpleUpdate, `{"ImageURI": "http://127.0.0.1/bmc-2.0.bin"}`).Location()))
	}, "200", "404 ResourceMissingAtURI"},

	"pxe-ignores-shutdown": {func(c sim.Client) any {
		c.Patch(sim.System, pxeOnce)
		c.Power("On")
		return fmt.Sprintf("%s %s, %s %s", outcome(c.Power("GracefulShutdown")), c.Host().Power, outcome(c.Power("ForceOff")), c.Host().Power)
	}, "204 Off, 204 Off", "204 On, 204 Off"},

	"power-off-lag": {func(c sim.Client) any {
		c.Power("On")
		c.Clock.Advance(time.Minute)
		c.Power("ForceOff")
		soon := c.Host().Power
		c.Clock.Advance(2 * time.Second)
		return string(soon + ", " + c.Host().Power)
	}, "Off, Off", "On, Off"},

	"sliding-lockout": {func(c sim.Client) any {
		repeat(5, func() sim.Reply { return c.As("admin", "wrong").Get(sim.System) })
		var statuses []int
		for _, wait := range []time.Duration{4 * time.Minute, 4 * time.Minute, 5 * time.Minute} {
			c.Clock.Advance(wait)
			statuses = append(statuses, c.Get(sim.System).Status)
		}
		return statuses
	}, []int{200, 200, 200}, []int{401, 401, 200}},

	"slow-manager-reset": {func(c sim.Client) any {
		accepted := outcome(c.Post(sim.ManagerReset, `{}`))
		c.Clock.Advance(5 * time.Second)
		away := outcome(c.Get(sim.System))
		c.Clock.Advance(time.Second)
		return accepted + ", " + away + ", " + outcome(c.Get(sim.System))
	}, "204, 200, 200", "204, 0, 200"},

	"duplicate-subscription": {func(c sim.Client) any {
		return repeat(2, func() sim.Reply {
			return c.Post(sim.Subscriptions, `{"Destination": "http://127.0.0.1:1/", "Context": "a"}`)
		})
	}, "201", "400 ResourceAlreadyExists ResourceAlreadyExists"},

	"update-stalls": {func(c sim.Client) any {
		first := c.Get(c.Post(sim.SimpleUpdate, biosImage).Location())
		c.Power("On")
		before := c.Host().BIOSVersion
		c.ResetManager()
		second := c.Get(c.Post(sim.SimpleUpdate, biosImage).Location())
		c.Power("ForceRestart")
		return fmt.Sprint(progress(first), " ", before, ", ", progress(second), " ", c.Host().BIOSVersion)
	}, "Completed 100 OK Success 9.9, Completed 100 OK Success 9.9",
		"Completed 100 Critical JCP052 1.0.0, Completed 100 OK Success 9.9"},

	"update-refuses-if-match": {func(c sim.Client) any {
		tagged := c.With("If-Match", c.Get("/redfish/v1/UpdateService").Header.Get("ETag"))
		return outcome(tagged.Post(sim.SimpleUpdate, biosImage)) + ", " + outcome(c.Post(sim.SimpleUpdate, biosImage))
	}, "202, 202", "412 PreconditionFailed, 202"},

	"update-drops-staged": {func(c sim.Client) any {
		c.Post(sim.SimpleUpdate, biosImage)
		c.Post(sim.SimpleUpdate, bmcImage)
		c.Power("On")
		return c.Host().BIOSVersion + " " + c.State().FirmwareVersion
	}, "9.9 2.0", "1.0.0 2.0"},

	"task-purged": {func(c sim.Client) any {
		task := outcome(c.Get(c.Post(sim.SimpleUpdate, biosImage).Location()))
		c.Power("On")
		return task + ", " + c.Host().BIOSVersion
	}, "200, 9.9", "404 ResourceMissingAtURI, 9.9"},

	"task-starts-new": {func(c sim.Client) any {
		task := c.Post(sim.SimpleUpdate, biosImage).Text("@odata.id")
		var states []string
		for range 3 {
			states = append(states, c.Get(task).Text("TaskState"))
			c.Clock.Advance(700 * time.Millisecond)
		}
		return strings.Join(states, " ")
	}, "Completed Completed Completed", "New Running Completed"},

	"monitor-ends-early": {func(c sim.Client) any {
		c.HoldUpdates()
		monitor := c.Get(c.Post(sim.SimpleUpdate, biosImage).Location())
		return outcome(monitor) + " " + monitor.Text("TaskState")
	}, "202 Running", "200 Running"},

	"task-awaits-boot": {func(c sim.Client) any {
		task := c.Post(sim.SimpleUpdate, biosImage).Text("@odata.id")
		before := c.Get(task).Text("TaskState")
		c.Power("On")
		return before + " " + c.Get(task).Text("TaskState")
	}, "Completed Completed", "Pending Completed"},

	"task-ends-when-staged": {func(c sim.Client) any {
		dell := c.Spec()
		dell.Name, dell.Profile, dell.Quirks = "dell", "dell", append([]string{"task-awaits-boot"}, dell.Quirks...)
		c = c.Beside(dell)
		return c.Get(c.Post(sim.SimpleUpdate, biosImage).Location()).Text("TaskState") + " " + c.Host().BIOSVersion
	}, "Pending 1.8.2", "Completed 1.8.2"},

	"flaps-after-update": {func(c sim.Client) any {
		c.Post(sim.SimpleUpdate, bmcImage)
		var seen []string
		for range 3 {
			c.Clock.Advance(600 * time.Millisecond)
			statuses := map[int]bool{}
			for range 16 {
				statuses[c.Get(sim.Manager).Status] = true
			}
			seen = append(seen, fmt.Sprint(slices.Sorted(maps.Keys(statuses))))
		}
		return strings.Join(seen, " ")
	}, "[200] [200] [200]", "[0] [200 503] [200]"},

	"slow-flash": {func(c sim.Client) any {
		task := c.Post(sim.SimpleUpdate, biosImage).Text("@odata.id")
		c.Clock.Advance(1800 * time.Millisecond)
		late := progress(c.Get(task))
		c.Power("On")
		return late + ", " + progress(c.Get(task))
	}, "Completed 100 OK Success, Completed 100 OK Success", "Running 75 OK, Exception 0 Critical ApplyFailed"},

	"slow-post": {func(c sim.Client) any {
		c.Post(sim.SimpleUpdate, biosImage)
		c.Clock.Advance(time.Second)
		for range 3 {
			c.Power("ForceRestart")
			c.Clock.Advance(time.Second)
		}
		looping := c.Host().BIOSVersion
		c.Clock.Advance(time.Second)
		return looping + ", " + c.Host().BIOSVersion
	}, "9.9, 9.9", "1.0.0, 9.9"},

	"empty-version": {func(c sim.Client) any {
		c.ResetManager()
		c.Clock.Advance(time.Second)
		soon := c.Get(sim.Manager).At("FirmwareVersion")
		c.Clock.Advance(2 * time.Second)
		return fmt.Sprintf("%q %q", soon, c.Get(sim.Manager).At("FirmwareVersion"))
	}, `"1.0.0" "1.0.0"`, `"" "1.0.0"`},

	"bmc-image-waits": {func(c sim.Client) any {
		task := c.Post(sim.SimpleUpdate, bmcImage).Text("TaskState")
		before := c.State().FirmwareVersion
		c.Post(sim.ManagerReset, `{}`)
		return task + " " + before + ", " + c.State().FirmwareVersion
	}, "Completed 2.0, 2.0", "Completed 1.0.0, 2.0"},

	"update-needs-targets": {func(c sim.Client) any {
		return outcome(c.Post(sim.SimpleUpdate, biosImage)) + ", " +
			outcome(c.Post(sim.SimpleUpdate, with(biosImage, `"Targets": ["`+sim.BIOS+`"]`)))
	}, "202, 202", "400 ActionParameterMissing, 202"},
}

func TestEachQuirkShowsItsSymptom(t *testing.T) {
	quirks, err := profile.Quirks()
	NewWithT(t).Expect(quirks, err).To(HaveLen(len(symptoms)))
	for _, quirk := range quirks {
		t.Run(quirk.Name, func(t *testing.T) {
			g, symptom := NewWithT(t), symptoms[quirk.Name]
			g.Expect(quirk.Sources).To(HaveEach(HavePrefix("https://")))
			g.Expect(symptom.provoke(sim.Start(t, redfishsim.Spec{}))).To(Equal(symptom.healthy))
			g.Expect(symptom.provoke(sim.Start(t, redfishsim.Spec{Quirks: []string{quirk.Name}}))).To(Equal(symptom.quirky))
		})
	}
}

func TestOnlyTheTaskOfABMCUpdateIsLost(t *testing.T) {
	spec := redfishsim.Spec{Profile: "hpe", Quirks: []string{"task-lost-after-update"}}
	g, c := NewWithT(t), sim.StartWith(t, redfishsim.Options{TimeScale: 1}, spec)

	lost := c.Post(sim.SimpleUpdate, `{"ImageURI": "http://127.0.0.1/bmc-2.0.bin"}`)
	g.Expect(c.Get(lost.Location())).To(sim.Answer(202))
	c.Clock.Advance(2 * time.Minute)
	c.Clock.Advance(time.Minute)
	kept := c.Post(sim.SimpleUpdate, biosImage)
	c.Clock.Advance(2 * time.Minute)

	g.Expect(c.Get(kept.Location())).To(sim.Answer(200, "Success"))
	g.Expect(c.Get(lost.Location())).To(sim.Answer(404, "ResourceMissingAtURI"))
	g.Expect(c.Get(document.URI(lost.Body))).To(sim.Answer(404, "ResourceMissingAtURI"))
	g.Expect(c.Get("/redfish/v1/TaskService/Tasks").Members()).To(ConsistOf(document.URI(kept.Body)))
}

func TestAQuirkDoesNotLiftTheLimitsOfARole(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Quirks: []string{"pxe-ignores-shutdown"}})
	c.Post(sim.Accounts, `{"UserName": "reader", "Password": "long enough", "RoleId": "ReadOnly"}`)
	c.Patch(sim.System, pxeOnce)
	c.Power("On")
	reader := c.As("reader", "long enough")

	g.Expect(reader.Power("GracefulShutdown")).To(sim.Answer(403, "InsufficientPrivilege"))
	g.Expect(reader.Delete(sim.Sessions + "/7")).To(sim.Answer(404))
	g.Expect(reader.Get("/redfish/v1/Nothing")).To(sim.Answer(404))
}

func TestAllQuirksFitEveryProfileAtOnce(t *testing.T) {
	for _, name := range profile.Names() {
		spec := redfishsim.Spec{Name: "node", Profile: name, Quirks: slices.Collect(maps.Keys(symptoms))}
		NewWithT(t).Expect(spec.Validate()).To(Succeed(), name)
	}
}

func TestTheJournalNamesAQuirk(t *testing.T) {
	c := sim.Start(t, redfishsim.Spec{Power: machine.On, Quirks: []string{"power-on-conflict"}})

	c.Power("On")

	NewWithT(t).Expect(c.Await(journal.Power)).To(And(HaveField("Quirk", "power-on-conflict"), HaveField("Fault", ""), HaveField("Applied", false)))
}
