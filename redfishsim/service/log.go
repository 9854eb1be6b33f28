package service

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// The ids that vendors give to the logs of a host's events and of the BMC's own. Dell keeps both
// under its manager, and Lenovo both under its system.
var (
	hostLogID    = regexp.MustCompile(`(?i)^(sel|iml|platformlog|eventlog)$`)
	managerLogID = regexp.MustCompile(`(?i)^(lclog|iel|auditlog)$`)
)

// bindLogs lets every log be cleared, and chooses one to record each host's events and one the BMC's.
func (m *Model) bindLogs() {
	sources := map[*resource][]int{}
	ofManager := m.logsOf(m.manager.uri)
	var ofSystems []*resource
	for index, system := range m.systems {
		own := m.logsOf(system.uri)
		ofSystems = append(ofSystems, own...)
		log := chooseLog(hostLogID, own, ofManager)
		sources[log] = append(sources[log], index)
	}
	log := chooseLog(managerLogID, ofManager, ofSystems)
	sources[log] = append(sources[log], machine.ManagerLog)
	for _, service := range m.ofType("LogService") {
		m.bindLog(service, sources[service])
	}
}

func (m *Model) logsOf(owner string) (logs []*resource) {
	for _, body := range m.tree.Members(m.tree.Follow(m.tree.At(owner), "LogServices")) {
		if m.linked("LogEntryCollection", body, "Entries") != nil && body["ServiceEnabled"] != false {
			logs = append(logs, m.at(body))
		}
	}
	return logs
}

// chooseLog prefers a log with a known id, then the owner's own. It returns nil if there is none.
func chooseLog(knownID *regexp.Regexp, own, others []*resource) *resource {
	var first *resource
	for _, log := range slices.Concat(own, others) {
		if knownID.MatchString(path.Base(log.uri)) {
			return log
		}
		first = cmp.Or(first, log)
	}
	return first
}

// boundLog shows the entries that a model came with, and after them the machine's.
type boundLog struct {
	entries *resource
	// sources are the machine's logs that it shows.
	sources []int
	// highestID is added to the numbers of the machine's entries.
	highestID int
	// reports is the URI under which collected diagnostic data is read.
	reports string
}

func (m *Model) bindLog(service *resource, sources []int) {
	entries := m.linked("LogEntryCollection", service.body, "Entries")
	if entries == nil {
		return
	}
	log := &boundLog{entries: entries, sources: sources, highestID: m.highestID(entries.body)}
	entries.addView(log.show)
	m.bindAction(service, "LogService.ClearLog", service.op, log.clear)
	if len(sources) == 0 {
		return
	}
	member := m.bindMembers(entries.uri, func(c *call) []string { return idsOf(c.state.Logs.Entries(sources...), log.id) })
	member.system, member.op = entries.system, entries.op
	member.body = document.Object{"@odata.type": logEntryType}
	member.addView(func(c *call, body document.Object) {
		for _, entry := range c.state.Logs.Entries(sources...) {
			if log.id(entry) == c.id {
				log.describe(c, entry, body)
			}
		}
	})
	m.bindDiagnostics(service, log, member)
}

const logEntryType = "#LogEntry.v1_15_0.LogEntry"

func (l *boundLog) id(entry machine.LogEntry) string { return strconv.Itoa(l.highestID + entry.Number) }

// originalEntries stands for all the entries that the model came with, which may have no URIs of their own.
func (l *boundLog) originalEntries() string { return document.Child(l.entries.uri, "*") }

// show lists whole entries, not links, as BMCs do and as clients expect.
func (l *boundLog) show(c *call, body document.Object) {
	if c.state.Collections.Removed(l.originalEntries()) {
		body["Members"] = []any{}
		refresh(body, 0, countKey)
		delete(body, capture.NextLink)
	}
	recorded := c.state.Logs.Entries(l.sources...)
	if len(recorded) == 0 {
		return
	}
	members := slices.Clone(document.Get[[]any](body, "Members"))
	for _, entry := range recorded {
		member := document.Object{"@odata.type": logEntryType}
		l.describe(c, entry, member)
		members = append(members, member)
	}
	setList(body, "Members", members)
}

func (l *boundLog) describe(c *call, entry machine.LogEntry, body document.Object) {
	words := c.model().word(entry.Kind, entry.System, entry.Detail)
	body["@odata.id"], body["Id"], body["Name"] = document.Child(l.entries.uri, l.id(entry)), l.id(entry), "Log entry"
	body["EntryType"], body["Created"], body["Severity"] = "Event", timestamp(entry.Time), words.severity
	body["MessageId"], body["Message"], body["MessageArgs"] = words.id, words.text, append([]string{}, words.args...)
	if entry.Kind == machine.DiagnosticsCollected {
		body["DiagnosticDataType"], body["AdditionalDataSizeBytes"] = "Manager", len(entry.Detail)
		body["AdditionalDataURI"] = document.Child(l.reports, l.id(entry))
	}
	if words.origin != "" {
		set(body, document.Link(words.origin), "Links", "OriginOfCondition")
	}
}

func (l *boundLog) clear(c *call) *Response {
	if problems := c.parameters("LogService.ClearLog", fields{}); len(problems) > 0 {
		return c.refuse(problems...)
	}
	c.state.Logs.Clear(l.sources...)
	c.state.Collections.Remove(l.originalEntries())
	for _, entry := range c.model().below(l.entries.uri) {
		if entry != l.entries && entry.post == nil {
			c.state.Collections.Remove(entry.uri)
		}
	}
	return noContent()
}
