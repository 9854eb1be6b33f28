package check_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const (
	gateOpen   = "annotations: {metal.ironcore.dev/maintenance-ready: 'true'}"
	isFlashing = "annotations: {metal.ironcore.dev/flashing: x}"
	oneRetry   = ", retryPolicy: {maxAttempts: 1}"
	onX        = "serverRef: {name: x}, "
	onNode     = "bmcRef: {name: node}, "
	onLegacy   = "unmanagedServerRef: {name: node}, "
)

func wants(version string) string {
	return fmt.Sprintf("version: '%s', image: {URI: 'http://images/%[1]s.bin'}", version)
}

// firmware stores a version of the object fw of a kind.
func (s *story) firmware(when float64, by, kind, metadata, spec, status string) {
	s.put(when, by, kind+"/fw", metadata, "spec: {"+spec+"}, status: {"+status+"}")
}

// change adds a state of node that differs from the last one.
func (s *story) change(when float64, change func(*redfishsim.State)) {
	state := s.Fleet.States[len(s.Fleet.States)-1]
	state.Time, state.Systems, state.Updates = at(when), slices.Clone(state.Systems), slices.Clone(state.Updates)
	change(&state.State)
	s.Fleet.States = append(s.Fleet.States, state)
}

// offer adds prod's request for version 2 of system 0's BIOS or of the BMC, which gets a status and is not carried out.
func (s *story) offer(when float64, component journal.Component, status int) *journal.Entry {
	request := s.request(when, prod, journal.Update)
	request.Component, request.Version, request.Body = component, "2", `{"ImageURI": "http://images/2.bin"}`
	request.Applied, request.Done, request.Status = false, true, status
	if component == journal.BMC {
		request.System = -1
	}
	return request
}

// flash is offer for an image that the BMC begins to write.
func (s *story) flash(when float64, component journal.Component) *journal.Entry {
	request := s.offer(when, component, http.StatusAccepted)
	s.change(when+0.01, func(state *redfishsim.State) {
		request.Applied, request.Update = true, len(state.Updates)+1
		state.Updates = append(state.Updates, redfishsim.UpdateState{
			Number: request.Update, Component: component, System: request.System, Version: "2", Phase: machine.FlashWriting,
		})
	})
	return request
}

// reach moves the latest image on.
func (s *story) reach(when float64, phase machine.FlashPhase) {
	s.change(when, func(state *redfishsim.State) {
		update := &state.Updates[len(state.Updates)-1]
		switch update.Phase = phase; {
		case phase != machine.FlashInstalled:
		case update.Component == journal.BMC:
			state.FirmwareVersion = update.Version
		default:
			state.Systems[0].BIOSVersion = update.Version
		}
	})
}

func (s *story) restart(when float64) { s.request(when, prod, journal.ResetManager).System = -1 }

func biosWanted(s *story) {
	enrolled(s)
	s.x(2, user, "", "", "state: Maintenance")
	s.firmware(3, user, "BIOSVersion", "", onX+wants("2"), "")
}

func TestFlashedOnce(t *testing.T) {
	// twice has an update reach a phase, and sends another after something has happened at 7 s.
	twice := func(phase machine.FlashPhase, between ...func(*story)) func(*story) {
		return func(s *story) {
			s.flash(5, journal.BIOS)
			s.reach(6, phase)
			inTurn(between...)(s)
			s.flash(10, journal.BIOS)
		}
	}
	edit := func(when float64, by, metadata, spec string) func(*story) {
		return func(s *story) { s.firmware(when, by, "BIOSVersion", metadata, onX+spec, "") }
	}
	after := func(status int, between ...func(*story)) func(*story) {
		return func(s *story) { s.offer(5, journal.BIOS, status); inTurn(between...)(s); s.flash(10, journal.BIOS) }
	}
	third := func(s *story) { s.reach(11, machine.FlashFailed); s.flash(15, journal.BIOS) }
	readTasks := func(s *story) {
		read := s.request(7, prod, journal.Read)
		read.Path, read.Status = "/redfish/v1/TaskService/Tasks", http.StatusOK
	}
	retry := func(by string) func(*story) {
		return inTurn(edit(7, by, operation("retry"), wants("2")), edit(8, prod, "", wants("2")))
	}
	flag := func(s *story) { s.Processes = []history.Process{{Sender: prod, DefaultRetries: 1}} }
	child := func(setWants string) func(*story) {
		return func(s *story) {
			s.put(7, user, "BIOSVersionSet/all", "", "spec: {biosVersionTemplate: {"+wants(setWants)+"}}")
			s.put(8, prod, "BIOSVersion/child", ownedBy("BIOSVersionSet", "all"), "spec: {"+onX+wants("2")+"}")
		}
	}
	expectRule(t, check.Invariants, "flashed-once", biosWanted, cases{
		"one of each component": func(s *story) { s.flash(5, journal.BIOS); s.reach(6, machine.FlashStaged); s.flash(7, journal.BMC) },
		"a retry operation":     twice(machine.FlashStaged, retry(user)),
		"a retry policy":        inTurn(edit(4, user, "", wants("2")+oneRetry), twice(machine.FlashFailed)),
		"the flag":              twice(machine.FlashFailed, flag),
		"an edit after failure": twice(machine.FlashFailed, edit(7, user, "", wants("2")+", updatePolicy: Force")),
		"another version":       twice(machine.FlashStaged, edit(7, user, "", wants("3"))),
		"a new object":          twice(machine.FlashStaged, func(s *story) { s.remove(7, user, "BIOSVersion/fw") }, edit(8, user, "", wants("2"))),
		"a set's new child":     twice(machine.FlashStaged, child("2")),
		"drift": twice(machine.FlashInstalled, func(s *story) {
			s.change(7, func(state *redfishsim.State) { state.Systems[0].BIOSVersion = "1" })
		}),
		"a new machine":          twice(machine.FlashStaged, func(s *story) { s.change(7, func(state *redfishsim.State) { state.Updates = nil }) }),
		"after a busy BMC":       after(http.StatusServiceUnavailable),
		"another form":           after(http.StatusBadRequest, func(s *story) { s.Fleet.Requests[0].Body = "{}" }),
		"dropped, and read back": after(0, readTasks),
	}, cases{
		"staged":                   twice(machine.FlashStaged),
		"installed":                twice(machine.FlashInstalled),
		"a lost reply, read back":  twice(machine.FlashStaged, readTasks, func(s *story) { s.Fleet.Requests[0].Status = 0 }),
		"failed":                   twice(machine.FlashFailed),
		"a policy, and no failure": inTurn(edit(4, user, "", wants("2")+oneRetry), twice(machine.FlashStaged)),
		"past the policy":          inTurn(edit(4, user, "", wants("2")+oneRetry), twice(machine.FlashFailed), third),
		"a policy over the flag":   inTurn(edit(4, user, "", wants("2")+", retryPolicy: {maxAttempts: 0}"), twice(machine.FlashFailed, flag)),
		"twice for one retry":      inTurn(twice(machine.FlashFailed, retry(user)), third),
		"its own retry":            twice(machine.FlashFailed, retry(prod)),
		"its own edit":             twice(machine.FlashStaged, edit(7, prod, "", wants("3"))),
		"a child of its own mind":  twice(machine.FlashStaged, child("3")),
		"an edit before the first": inTurn(edit(4, user, "", wants("3")), twice(machine.FlashStaged)),
		"an edit, and no failure":  twice(machine.FlashStaged, edit(7, user, "", wants("2")+", updatePolicy: Force")),
		"refused":                  after(http.StatusBadRequest),
		"dropped":                  after(0),
		"still held":               after(0, readTasks, func(s *story) { s.Fleet.Requests[0].Done = false }),
	})
}

func TestFlashUndisturbed(t *testing.T) {
	during := func(component journal.Component, events ...func(*story)) func(*story) {
		return func(s *story) { s.flash(5, component); inTurn(events...)(s); s.reach(12, machine.FlashStaged) }
	}
	power := func(system int) func(*story) {
		return func(s *story) { s.request(9, prod, journal.Power).System = system }
	}
	limit := func(limit time.Duration) func(*story) {
		return func(s *story) { s.Processes = []history.Process{{Sender: prod, FirmwareTimeout: limit}} }
	}
	unmark := func(by string) func(*story) {
		return func(s *story) {
			s.put(4, prod, "BMC/node", isFlashing, "spec: {"+access+"}")
			s.put(7, by, "BMC/node", "", "spec: {"+access+"}")
		}
	}
	expectRule(t, check.Invariants, "flash-undisturbed", biosWanted, cases{
		"power afterwards": inTurn(during(journal.BIOS), func(s *story) { s.request(13, prod, journal.Power) }),
		"another host":     during(journal.BIOS, power(1)),
		"past the timeout": during(journal.BIOS, limit(3*time.Second), power(0)),
		"a user unmarks":   during(journal.BIOS, unmark(user), power(0)),
		"a lie about the task": during(journal.BIOS, func(s *story) {
			read := s.request(7, prod, journal.Read)
			read.Path, read.Status, read.Fault = "/redfish/v1/TaskService/Tasks/1", http.StatusOK, "lie"
		}, power(0)),
	}, cases{
		"power":                 during(journal.BIOS, power(0)),
		"any host, for the BMC": during(journal.BMC, power(1)),
		"a restart":             during(journal.BIOS, func(s *story) { s.restart(9) }),
		"another update":        during(journal.BIOS, func(s *story) { s.offer(9, journal.BMC, http.StatusConflict) }),
		"within the timeout":    during(journal.BIOS, limit(time.Minute), power(0)),
		"it unmarks":            during(journal.BIOS, unmark(prod), power(0)),
		"a flash that runs on":  func(s *story) { s.flash(5, journal.BIOS); power(0)(s) },
	})
}

func TestFirmwareOfAnUnmanagedHost(t *testing.T) {
	gate := func(when float64, by, metadata string) func(*story) {
		return func(s *story) { s.put(when, by, "UnmanagedServer/node", metadata, unmanagedSpec) }
	}
	wanted := func(by, kind, spec string) func(*story) {
		return func(s *story) { s.firmware(3, by, kind, "", spec, "") }
	}
	staged := func(component journal.Component) func(*story) {
		return func(s *story) { s.flash(9, component); s.reach(10, machine.FlashStaged) }
	}
	restart := func(when float64) func(*story) { return func(s *story) { s.restart(when) } }
	open, bios, bmc := gate(4, user, gateOpen), wanted(user, "BIOSVersion", onLegacy+wants("2")), wanted(user, "BMCVersion", onNode+wants("2"))
	expiring := gate(4, user, "annotations: {metal.ironcore.dev/maintenance-ready: 'true', metal.ironcore.dev/gate-expires: '2030-01-01T00:00:10Z'}")

	expectRule(t, check.Invariants, "unmanaged-hands-off", unmanaged, cases{
		"a BIOS":                     inTurn(bios, open, staged(journal.BIOS)),
		"the BMC, and its restart":   inTurn(bmc, open, staged(journal.BMC), restart(11)),
		"a restart after the expiry": inTurn(bmc, expiring, staged(journal.BMC), restart(20)),
	}, cases{
		"no object":        inTurn(open, staged(journal.BIOS)),
		"the other kind":   inTurn(bmc, open, staged(journal.BIOS)),
		"another image":    inTurn(wanted(user, "BIOSVersion", onLegacy+wants("3")), open, staged(journal.BIOS)),
		"its own object":   inTurn(wanted(prod, "BIOSVersion", onLegacy+wants("2")), open, staged(journal.BIOS)),
		"Immediate":        inTurn(bios, open, func(s *story) { s.flash(9, journal.BIOS).Body = `{"@Redfish.OperationApplyTime": "Immediate"}` }),
		"a restart first":  inTurn(bmc, open, restart(8)),
		"one for the BIOS": inTurn(bios, open, staged(journal.BIOS), restart(11)),
		"one too late":     inTurn(bmc, open, staged(journal.BMC), gate(11, prod, ""), restart(20)),
		"one too many": inTurn(bmc, open, staged(journal.BMC), restart(11), func(s *story) {
			s.reach(11.1, machine.FlashInstalled)
		}, restart(12)),
	})
	other := func(s *story) {
		s.put(2, user, "UnmanagedServer/other", "", "spec: {bmcRef: {name: node}, systemUUID: u1}")
	}
	expectRule(t, check.Invariants, "maintenance-gate", unmanaged, cases{
		"a neighbour's gate, for a BIOS": inTurn(other, bios, open, staged(journal.BIOS)),
	}, cases{
		"a closed gate":                   inTurn(bios, staged(journal.BIOS)),
		"an expired one":                  inTurn(bios, expiring, func(s *story) { s.flash(20, journal.BIOS) }),
		"a neighbour's gate, for the BMC": inTurn(other, bmc, open, staged(journal.BMC)),
	})
	expectRule(t, check.Invariants, "flash-undisturbed", inTurn(unmanaged, bios, open, staged(journal.BIOS)), cases{
		"the gate closes afterwards": gate(11, prod, ""),
		"a user closes it":           gate(9.5, user, ""),
	}, cases{"it closes the gate": gate(9.5, prod, "")})
	expectRule(t, check.Invariants, "flashed-once", inTurn(unmanaged, bios, open), cases{
		"a new opening after a failure": func(s *story) {
			s.flash(9, journal.BIOS)
			s.reach(10, machine.FlashFailed)
			inTurn(gate(11, prod, ""), gate(12, user, gateOpen))(s)
			s.flash(13, journal.BIOS)
		},
	}, cases{
		"a new opening, and no reboot": inTurn(staged(journal.BIOS), gate(11, prod, ""), gate(12, user, gateOpen), func(s *story) { s.flash(13, journal.BIOS) }),
	})
}

func TestAnImmediateBIOSUpdateRebootsATenant(t *testing.T) {
	serving := func(s *story) { biosWanted(s); reserved(s, switchedOn) }
	expectRule(t, check.Invariants, "tenant-undisturbed", serving, cases{
		"OnReset": func(s *story) { s.flash(9, journal.BIOS).Body = `{"@Redfish.OperationApplyTime": "OnReset"}` },
	}, cases{
		"Immediate": func(s *story) { s.flash(9, journal.BIOS).Body = `{"@Redfish.OperationApplyTime": "Immediate"}` },
	})
}

func TestOptionalInvariantsKnowFirmware(t *testing.T) {
	flash := func(s *story) { s.look(8); s.flash(9, journal.BIOS) }
	expectOptional(t, "writes-asked-for", biosWanted, cases{
		"an update":           flash,
		"a restart after one": inTurn(flash, func(s *story) { s.reach(10, machine.FlashFailed); s.restart(11) }),
	}, cases{
		"another image":   inTurn(func(s *story) { s.firmware(4, user, "BIOSVersion", "", onX+wants("3"), "") }, flash),
		"the BMC":         func(s *story) { s.flash(9, journal.BMC) },
		"no maintenance":  inTurn(func(s *story) { s.x(4, prod, "", "", "state: Available") }, flash),
		"what runs":       inTurn(func(s *story) { s.change(4, func(state *redfishsim.State) { state.Systems[0].BIOSVersion = "2" }) }, flash),
		"a restart first": func(s *story) { s.restart(8) },
		"two restarts":    inTurn(flash, func(s *story) { s.reach(10, machine.FlashFailed); s.restart(11); s.restart(12) }),
	})
	status := func(when float64, status string) func(*story) {
		return func(s *story) { s.firmware(when, prod, "BIOSVersion", isFinalized, onX+wants("2"), status) }
	}
	mark := func(s *story) { s.put(6, prod, "BMC/node", isFlashing, "spec: {"+access+"}") }
	restart := func(s *story) { s.restart(11) }
	expectOptional(t, "records-first", biosWanted, cases{
		"an update": inTurn(mark, status(7, "flash: {phase: Requested}"), flash),
		"a restart": inTurn(status(7, "conditions: [{type: ResetIssued, status: 'True'}]"), restart),
	}, cases{
		"no record":             inTurn(mark, flash),
		"a late record":         inTurn(mark, flash, status(10, "flash: {phase: Requested}")),
		"no mark":               inTurn(status(7, "flash: {phase: Requested}"), flash),
		"an unrecorded restart": restart,
	})
	closes := func(ready, status string) func(*story) {
		return func(s *story) {
			s.put(4, user, "UnmanagedServer/u", "annotations: {metal.ironcore.dev/gate-opening: BIOSVersion/fw0/1, metal.ironcore.dev/maintenance-ready: '"+ready+"'}", "")
			s.firmware(5, prod, "BIOSVersion", "", onX+wants("2"), status)
			s.put(6, prod, "UnmanagedServer/u", "", "")
		}
	}
	expectOptional(t, "records-first", biosWanted, cases{
		"a spent opening":           closes("true", "spentOpenings: [BIOSVersion/fw0/1]"),
		"a gate that a user closed": closes("", ""),
	}, cases{"an unspent opening": closes("true", "")})
	expectOptional(t, "ignored-left-alone", biosWanted, cases{"an update": flash}, cases{
		"of an ignored object": inTurn(func(s *story) { s.firmware(4, user, "BIOSVersion", isIgnored, onX+wants("2"), "") }, flash),
	})
	edited := func(status string) func(*story) {
		return func(s *story) {
			s.put(4, prod, "BIOSVersion/child", ownedBy("BIOSVersionSet", "all"), "spec: {"+wants("2")+"}, status: {"+status+"}")
			s.put(5, prod, "BIOSVersion/child", ownedBy("BIOSVersionSet", "all"), "spec: {"+wants("3")+"}")
		}
	}
	expectOptional(t, "users-work-kept", biosWanted, cases{"a child that waits": edited("state: InProgress")}, cases{
		"a child at work": edited("state: InProgress, flash: {phase: Running}"),
		"a user's object": func(s *story) { s.firmware(4, prod, "BIOSVersion", "", onX+wants("3"), "") },
	})
}

func TestCredentialsInAnImageURIStayInSpecs(t *testing.T) {
	const spec = "version: '2', image: {URI: 'http://reader:pass-of-42@images/2.bin?sig=0123456789abcdef'}"
	wanted := func(s *story) { enrolled(s); s.firmware(3, user, "BMCVersion", "", spec, "") }
	logs := func(text string) func(*story) {
		return func(s *story) { s.Processes = []history.Process{{Sender: prod, Output: text}} }
	}
	expectRule(t, check.Invariants, "secrets-kept", wanted, cases{
		"a child's spec": func(s *story) { s.put(4, prod, "BMCVersion/child", "", "spec: {"+spec+"}") },
		"the file":       logs("sending 2.bin"),
	}, cases{
		"the password": logs("as pass-of-42"),
		"the query":    func(s *story) { s.firmware(4, prod, "BMCVersion", "", spec, "message: 'bad 0123456789abcdef'") },
	})
}

func TestFirmwareSettles(t *testing.T) {
	bios := func(version, status string) func(*story) {
		return func(s *story) { s.firmware(3, user, "BIOSVersion", "", onX+wants(version), status) }
	}
	const verifying = "state: InProgress, flash: {phase: Verifying, version: '2', previousVersion: '1'}"
	const done = "state: Completed, " + isReady
	bmc := func(status string) func(*story) {
		return func(s *story) { s.firmware(3, user, "BMCVersion", "", onNode+wants("2"), status) }
	}
	ruined := func(s *story) { s.flash(5, journal.BIOS); s.reach(6, machine.FlashFailed) }
	expectRule(t, unsettled, "spec-reached", atRest, cases{
		"done":                      bios("1", done),
		"a flash runs":              inTurn(bios("2", "state: InProgress"), func(s *story) { s.flash(5, journal.BIOS) }),
		"only the deadline is left": bios("2", verifying),
		"a task failed":             inTurn(bios("2", "state: Failed, "+notReady("UpgradeTaskFailed")), ruined),
		"no such Secret": func(s *story) {
			s.firmware(3, user, "BIOSVersion", "", onX+"version: '2', image: {secretRef: {name: s}}", "")
		},
	}, cases{
		"a BIOS that waits":                  bios("2", "state: Pending"),
		"an image that a boot would install": inTurn(bios("2", verifying), func(s *story) { s.flash(5, journal.BIOS); s.reach(6, machine.FlashStaged) }),
		"a BMC that waits":                   bmc("state: InProgress"),
		"there, and not said":                bios("1", "state: InProgress"),
		"for an image that is":               bios("2", "state: Pending, "+notReady("FirmwareStaged")),
	})
	expectRule(t, unsettled, "status-true", atRest, nil, cases{
		"another BIOS":       bios("2", done),
		"another firmware":   bmc(done),
		"no task has failed": bios("2", "state: Failed, "+notReady("UpgradeTaskFailed")),
	})
	marked := func(s *story) { s.nodeBMC(isFlashing, "state: Enabled, "+isReady) }
	expectRule(t, unsettled, "nothing-left", atRest, cases{
		"an unknown outcome": inTurn(marked, bios("2", "state: Failed, flash: {phase: Requested}")),
		"an ignored update":  inTurn(marked, func(s *story) { s.firmware(4, user, "BIOSVersion", isIgnored, onX+wants("2"), "state: Pending") }),
	}, cases{"the mark": inTurn(marked, bios("1", done))})
}

func TestAnUpdateIsLostOnlyIfTheCrashKeptItFromTheBMC(t *testing.T) {
	const flash = "flash: {requestTime: '2030-01-01T00:00:05Z'}"
	lost := func(crash float64, more ...func(*story)) bool {
		h := tell(func(s *story) {
			biosWanted(s)
			s.firmware(5, prod, "BIOSVersion", "", onX+wants("2"), flash)
			inTurn(more...)(s)
			s.firmware(9, prod, "BIOSVersion", "", onX+wants("2"), flash+", "+notReady("OutcomeUnknown"))
		})
		return check.UpdateLostIn(history.Span{From: at(crash), Until: at(crash + 1)}, loadScenario(t, "never: {request: {}}"), h)
	}
	g := NewWithT(t)
	g.Expect(lost(6)).To(BeTrue())
	g.Expect(lost(6, func(s *story) { s.flash(5.5, journal.BMC) })).To(BeTrue())
	g.Expect(lost(6, func(s *story) { s.flash(5.5, journal.BIOS) })).To(BeFalse(), "the BMC has it")
	g.Expect(lost(2)).To(BeFalse(), "a crash before the record")
	g.Expect(lost(10)).To(BeFalse(), "a crash after the verdict")
}
