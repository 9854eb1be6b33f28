package service

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// bindDiagnostics lets clients collect a short report on the machine, which the manager's log then holds.
func (m *Model) bindDiagnostics(service *resource, log *boundLog, entry *resource) {
	const action = "LogService.CollectDiagnosticData"
	if !slices.Contains(log.sources, machine.ManagerLog) || !has(service.body, "Actions", "#"+action) {
		return
	}
	reports := func(c *call) []machine.LogEntry {
		return slices.DeleteFunc(c.state.Logs.Entries(log.sources...), func(entry machine.LogEntry) bool {
			return entry.Kind != machine.DiagnosticsCollected
		})
	}
	log.reports = document.Child(service.uri, "Reports")
	files := m.bindMembers(log.reports, func(c *call) []string { return idsOf(reports(c), log.id) })
	files.get = func(c *call) *Response {
		all := reports(c)
		report := all[slices.Index(idsOf(all, log.id), c.id)]
		return &Response{Status: http.StatusOK, Body: []byte(report.Detail), mediaType: "text/plain"}
	}
	m.bindAction(service, action, service.op, func(c *call) *Response {
		known := fields{"DiagnosticDataType": choiceField(new(string), "Manager")}
		if problems := c.parameters(action, known, "DiagnosticDataType"); len(problems) > 0 {
			return c.refuse(problems...)
		}
		c.state.Logs.Record(machine.ManagerLog, machine.DiagnosticsCollected, diagnose(c.state))
		all := reports(c)
		return c.created(entry, log.id(all[len(all)-1]))
	})
}

func diagnose(state *machine.State) string {
	var report strings.Builder
	fmt.Fprintf(&report, "BMC: firmware %s, %d sessions, %d subscriptions, %d tasks\n",
		state.Manager.FirmwareVersion, len(state.Sessions.All), len(state.Events.Subscriptions), len(state.Tasks.All))
	for _, host := range state.Systems {
		fmt.Fprintf(&report, "System %d: power %s, stage %s, BIOS %s\n", host.Index, host.Power, host.Stage, host.BIOS.Version)
	}
	return report.String()
}
