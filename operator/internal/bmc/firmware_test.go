package bmc_test

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func TestWhatATaskSaysOfAnUpdate(t *testing.T) {
	const task, monitor = "/redfish/v1/TaskService/Tasks/7", "/redfish/v1/TaskService/TaskMonitors/7"
	for name, c := range map[string]struct {
		uri    string
		status int
		body   string
		want   bmc.TaskProgress
	}{
		"new":                         {task, 200, `{"TaskState": "New"}`, bmc.TaskRunning},
		"a state of the vendor's":     {task, 200, `{"TaskState": "Downloading"}`, bmc.TaskRunning},
		"critical but at work":        {task, 200, `{"TaskState": "Running", "TaskStatus": "Critical"}`, bmc.TaskRunning},
		"a percentage as text":        {task, 200, `{"TaskState": "Completed", "PercentComplete": "100"}`, bmc.TaskDone},
		"done with a warning":         {task, 200, `{"TaskState": "Completed", "TaskStatus": "Warning"}`, bmc.TaskDone},
		"done and critical":           {task, 200, `{"TaskState": "Completed", "TaskStatus": "Critical"}`, bmc.TaskFailed},
		"killed":                      {task, 200, `{"TaskState": "Killed"}`, bmc.TaskFailed},
		"pending":                     {task, 200, `{"TaskState": "Pending"}`, bmc.TaskPending},
		"scheduled by iDRAC":          {task, 200, `{"TaskState": "Starting", "Messages": [{"MessageId": "IDRAC.2.8.JCP001"}]}`, bmc.TaskAwaitsBoot},
		"awaiting its activation":     {task, 200, `{"TaskState": "Pending", "Messages": [{"MessageId": "Update.1.0.AwaitToActivate"}]}`, bmc.TaskAwaitsBoot},
		"a reset is only announced":   {task, 200, `{"TaskState": "Running", "Messages": [{"MessageId": "Base.1.8.ResetRequired"}]}`, bmc.TaskRunning},
		"purged":                      {task, 404, ``, bmc.TaskGone},
		"a monitor at work":           {monitor, 202, `{}`, bmc.TaskRunning},
		"a monitor that ends early":   {monitor, 200, `{"TaskState": "Running"}`, bmc.TaskRunning},
		"a monitor that says no more": {monitor, 204, ``, bmc.TaskGone},
		"success as an error":         {monitor, 200, `{"error": {"@Message.ExtendedInfo": [{"MessageId": "Base.1.4.Success"}]}}`, bmc.TaskDone},
		"a monitor's refusal":         {monitor, 400, `{"error": {"@Message.ExtendedInfo": [{"MessageId": "iLO.2.15.UpdateFailed"}]}}`, bmc.TaskFailed},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "generic")
			conn, system := r.connect(t)
			r.fail(journal.Read, 1, fault.Effect{Status: c.status, Body: c.body})
			r.Expect(conn.BIOSFirmware(system, allow).Task(t.Context(), c.uri)).To(HaveField("Progress", c.want))
		})
	}
}

func TestWhichAnswersSayThatNoUpdateHasStarted(t *testing.T) {
	busy := `{"error": {"@Message.ExtendedInfo": [{"MessageId": "Base.1.8.ServiceTemporarilyUnavailable"}]}}`
	for _, c := range []struct {
		effect   fault.Effect
		notTaken bool
	}{
		{fault.Effect{Status: http.StatusBadRequest}, true},
		{fault.Effect{Status: http.StatusConflict}, true},
		{fault.Effect{Status: http.StatusServiceUnavailable, Body: busy}, true},
		{fault.Effect{Status: http.StatusServiceUnavailable, Body: "<html>no upstream</html>"}, false},
		{fault.Effect{Status: http.StatusInternalServerError}, false},
		{fault.Effect{Status: http.StatusGatewayTimeout}, false},
		{fault.Effect{Drop: true}, false},
	} {
		r := newRig(t, "generic")
		conn, system := r.connect(t)
		bios := conn.BIOSFirmware(system, allow)
		survey, err := bios.Survey(t.Context())
		r.Expect(err).NotTo(HaveOccurred())
		r.fail(journal.Update, 0, c.effect)
		_, err = bios.Install(t.Context(), bmc.Image{URI: "https://images.invalid/bios-2.bin"}, survey)
		r.Expect(err).To(HaveOccurred())
		r.Expect(bmc.WasNotTaken(err)).To(Equal(c.notTaken), "%+v", c.effect)
		r.Expect(r.count(journal.Update)).To(Equal(1), "%+v", c.effect)
	}
}

func TestTargetsAreLeftOutForABMCThatFaultsThem(t *testing.T) {
	r := newRig(t, "generic")
	conn, system := r.connect(t)
	bios := conn.BIOSFirmware(system, allow)
	survey, err := bios.Survey(t.Context())
	r.Expect(err).NotTo(HaveOccurred())
	r.fail(journal.Update, 3, fault.Effect{Status: http.StatusBadRequest, Body: `{"error": {"message": "The property Targets is unknown."}}`})
	r.Expect(bios.Install(t.Context(), bmc.Image{URI: "https://images.invalid/bios-2.bin"}, survey)).To(HaveSuffix("/Tasks/1"))
	entries := r.fleet.Journal().Entries()
	r.Expect(entries[len(entries)-1].Body).To(And(ContainSubstring("ImageURI"), Not(ContainSubstring("Targets"))))
}
