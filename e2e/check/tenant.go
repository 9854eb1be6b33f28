package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	simulated "github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// tenantUndisturbed finds a tenant's host switched off, restarted or set to boot something
// else when nobody with the right asked, and a host that went to the next claim while it still ran.
func tenantUndisturbed(w *world) []Finding {
	e := newClaimHistory(w)
	if len(e.tenancies) == 0 {
		return nil
	}
	var found offences
	asked := newAsks(w)
	for i, request := range w.Fleet.Requests {
		if request.Sender == "" || request.Op != journal.Power && request.Op != journal.SetBoot && !rebootsHost(request) {
			continue
		}
		for index := range w.lastState[request.BMC].Systems {
			if system := w.systemOf(request); system < 0 || system == index {
				found.add(request, e.whyNot(machine{request.BMC, index}, request, w.Fleet.Requests[i+1:], asked))
			}
		}
	}
	findings := found.findings()
	for _, m := range slices.SortedFunc(maps.Keys(e.tenancies), func(a, b machine) int { return cmp.Or(strings.Compare(a.bmc, b.bmc), a.system-b.system) }) {
		findings = append(findings, e.earlyHandovers(m)...)
	}
	return findings
}

// command is what matters of the body of a power or a boot request.
type command struct {
	ResetType string
	Boot      struct{ BootSourceOverrideEnabled, BootSourceOverrideTarget string }
}

func commandOf(request journal.Entry) (c command) {
	_ = json.Unmarshal([]byte(request.Body), &c) // one that cannot be read is no known harmless one
	return c
}

func switchesOn(request journal.Entry) bool {
	return request.Op == journal.Power && slices.Contains([]string{"On", "ForceOn"}, commandOf(request).ResetType)
}

// armsBoot reports whether a request has the next boot go anywhere but to the host's disk.
func armsBoot(request journal.Entry) bool {
	boot := commandOf(request).Boot
	return request.Op == journal.SetBoot && boot.BootSourceOverrideEnabled != "Disabled" &&
		!slices.Contains([]string{"None", "Hdd"}, boot.BootSourceOverrideTarget) && boot.BootSourceOverrideEnabled+boot.BootSourceOverrideTarget != ""
}

// whyNot says how a power or boot request disturbed a machine's tenant, or nothing.
func (e *claimHistory) whyNot(m machine, request journal.Entry, following []journal.Entry, asked asks) string {
	period, running := e.runningAt(m, request.Time)
	for _, t := range e.tenancies[m] {
		serving := running && t.serves(period)
		var disturbs bool
		switch {
		case !t.span.Contains(request.Time) || e.isUnderMaintenance(m, t, request):
		case request.Op == journal.Power:
			disturbs = serving && !switchesOn(request) && !e.wasAskedFor(m, t, request, asked)
		case rebootsHost(request):
			disturbs = serving
		case armsBoot(request):
			disturbs = e.isSentToDiscovery(m, t, request) || serving && (!e.precedesPowerOn(request, following) || e.hadSeenOn(m, request))
		}
		if disturbs {
			return fmt.Sprintf("the host served %s, and nobody with the right had asked for that", t.claim)
		}
	}
	return ""
}

var disturbingOperations = []string{
	v1alpha1.OperationGracefulRestartServer, v1alpha1.OperationHardRestartServer, v1alpha1.OperationPowerCycleServer,
	v1alpha1.OperationForceOffServer, v1alpha1.OperationPark,
}

func (e *claimHistory) wasAskedFor(m machine, t tenancy, request journal.Entry, asked asks) bool {
	wantsOff := func(v *version) bool { return v.text("spec", "power") == string(v1alpha1.PowerOff) }
	// A Server that was off before its claim has asked for nothing.
	servers := slices.DeleteFunc(slices.Clone(e.servers[m]), func(v *version) bool { return v.When.Until.Before(t.binding.When.From) })
	restarts := slices.Contains(restartTypes, commandOf(request).ResetType)
	return !restarts && asked.cover(request, e.byName[t.claim.String()], wantsOff) && e.wantedOffSinceBoot(m, t, request, wantsOff) ||
		!restarts && asked.cover(request, servers, wantsOff) ||
		slices.ContainsFunc(disturbingOperations, func(operation string) bool {
			return asked.cover(request, e.servers[m], func(v *version) bool { return v.annotation(v1alpha1.OperationAnnotation) == operation })
		})
}

// wantedOffSinceBoot tells a claim that asks for a shutdown from one that was off until its host was switched on.
func (e *claimHistory) wantedOffSinceBoot(m machine, t tenancy, request journal.Entry, wantsOff func(*version) bool) bool {
	period, _ := e.runningAt(m, request.Time)
	return slices.ContainsFunc(e.byName[t.claim.String()], func(v *version) bool {
		return wantsOff(v) && v.When.From.Before(request.Time) && (v.next == nil || v.next.When.Until.After(period.From))
	})
}

// isSentToDiscovery reports whether, when a request came, a boot configuration for discovery had been made since the binding.
func (e *claimHistory) isSentToDiscovery(m machine, t tenancy, request journal.Entry) bool {
	return slices.ContainsFunc(e.byKind["ServerBootConfiguration"], func(v *version) bool {
		return v.annotation(v1alpha1.TypeAnnotation) == "Internal" && v.possible().Contains(request.Time) &&
			v.origin().When.From.After(t.binding.When.Until) && e.isServerOf(m, v.text("spec", "serverRef", "name"))
	})
}

func (e *claimHistory) isServerOf(m machine, name string) bool {
	return slices.ContainsFunc(e.servers[m], func(server *version) bool { return server.Object.GetName() == name })
}

// armingTime is how long before its request to switch on a sender may arm the claim's own boot.
const armingTime = 10 * time.Second

// precedesPowerOn recognises the claim's own boot, armed by a sender that took the host to be off.
func (e *claimHistory) precedesPowerOn(request journal.Entry, following []journal.Entry) bool {
	i := slices.IndexFunc(following, func(next journal.Entry) bool {
		return next.Sender == request.Sender && next.BMC == request.BMC && next.System == request.System && next.Op == journal.Power
	})
	armed := history.Span{From: request.Time, Until: request.Time}
	return i >= 0 && switchesOn(following[i]) && e.within(armed, armingTime, request.Sender, following[i].Time)
}

// hadSeenOn reports whether the sender's last read of a machine before a request was answered, unaltered, while that was on.
func (e *claimHistory) hadSeenOn(m machine, request journal.Entry) bool {
	uri := path.Clean(e.lastState[m.bmc].Systems[m.system].URI)
	for _, read := range slices.Backward(e.Fleet.Requests) {
		if read.Time.Before(request.Time) && read.Sender == request.Sender && read.BMC == m.bmc && read.Op == journal.Read && path.Clean(read.Path) == uri {
			return read.Status == http.StatusOK && read.Fault+read.Quirk == "" && e.powerAt(m, read.Time) == simulated.On
		}
	}
	return false
}

// earlyHandovers finds the bindings of a machine that had not been off since it ran for the claim before.
func (e *claimHistory) earlyHandovers(m machine) (findings []Finding) {
	for i, next := range e.tenancies[m] {
		when := next.binding.When
		period, running := e.runningAt(m, when.From)
		if next.binding.By == "" || !running || !period.Contains(when.Until) || e.wasMisinformed(m, next.binding) {
			continue
		}
		for _, last := range e.tenancies[m][:i] {
			ranForIt := last.serves(period) && (last.span.Until.IsZero() || period.From.Before(last.span.Until))
			if ranForIt && last.claim.Object.GetUID() != next.claim.Object.GetUID() {
				findings = append(findings, foundAt(when.Until, "%s bound %s to %s at %s, but its host had not been off since it served %s",
					describeSender(next.binding.By), next.binding, next.claim, when.From.Local().Format(clock), last.claim))
				break
			}
		}
	}
	return findings
}

// wasMisinformed reports whether a fault had told the binder that a running machine was off. No operator can know better than the BMC.
func (e *claimHistory) wasMisinformed(m machine, binding *version) bool {
	period, _ := e.runningAt(m, binding.When.From)
	faults := slices.Clone(e.scenario.Faults)
	for _, step := range e.scenario.Steps {
		if step.Fault != nil {
			faults = append(faults, *step.Fault)
		}
	}
	return slices.ContainsFunc(e.Fleet.Requests, func(read journal.Entry) bool {
		return read.Op == journal.Read && read.Sender == binding.By && read.BMC == m.bmc && read.System == m.system &&
			(history.Span{From: period.From, Until: binding.When.Until}).Contains(read.Time) &&
			slices.ContainsFunc(faults, func(f scenario.Fault) bool { return f.Name == read.Fault && reportsOff(f) })
	})
}

func reportsOff(f scenario.Fault) bool {
	var body struct{ PowerState string }
	_ = json.Unmarshal([]byte(f.Effect.Body), &body) // then it reports nothing
	return body.PowerState == "Off" || f.Effect.Merge["PowerState"] == "Off"
}
