package check

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// writesAskedFor finds a write to a BMC that no object asks for, or that comes before its time.
func writesAskedFor(w *world) []Finding {
	return w.judgeWrites(func(i int, request journal.Entry) string {
		switch request.Op {
		case journal.Power:
			return cmp.Or(w.whyNotCut(i, request), w.whyNotShutDown(i, request))
		case journal.ResetManager:
			return w.whyNotRestarted(request)
		case journal.WriteBIOS:
			return cmp.Or(w.whyNotBIOS(i, request), whyInvalid(request))
		case journal.WriteManager:
			return cmp.Or(w.whyNotManager(i, request), whyInvalid(request))
		case journal.Update:
			return w.whyNotUpdate(i, request)
		case journal.WriteAccount:
			return w.whyNotAccount(request)
		default:
			return ""
		}
	})
}

// writeBody is what matters of the body of a write of attributes or of an account.
type writeBody struct {
	Attributes map[string]json.RawMessage
	UserName   string
}

func bodyOf(request journal.Entry) (body writeBody) {
	_ = json.Unmarshal([]byte(request.Body), &body) // then it names nothing
	return body
}

func whyInvalid(request journal.Entry) string {
	if request.Status == http.StatusBadRequest && request.Fault+request.Quirk == "" && len(bodyOf(request).Attributes) > 0 {
		return "the BMC's registry does not allow those values"
	}
	return ""
}

// whyNotCut judges a request that takes a host's power away with no shutdown.
func (w *world) whyNotCut(index int, request journal.Entry) string {
	servers := w.seenHosts("Server", index)
	if commandOf(request).ResetType != "ForceOff" || len(servers) == 0 || w.wasAsked(request.Time, v1alpha1.OperationForceOffServer, servers...) {
		return ""
	}
	if !w.hasFlag(request.Sender, "enforce-power-off") {
		return "nobody had allowed the power to be cut"
	}
	if !slices.ContainsFunc(w.Fleet.Requests[:index], func(earlier journal.Entry) bool {
		isShutdown := earlier.BMC == request.BMC && earlier.System == request.System && earlier.Op == journal.Power && !switchesOn(earlier)
		return isShutdown && (earlier.Status/100 == 4 || request.Time.Sub(earlier.Time) > noticeTime)
	}) {
		return "the host had been given no time to shut down"
	}
	return ""
}

// whyNotShutDown judges a shutdown for a discovery: whatever runs on such a host is not known to be nobody's.
func (w *world) whyNotShutDown(index int, request journal.Entry) string {
	isNew := func(server *version) bool {
		return server.isIn("", v1alpha1.ServerStateInitial, v1alpha1.ServerStateDiscovery) && len(holdersOf(server)) == 0 && !wasEverClaimed(server) &&
			server.operation() != v1alpha1.OperationPark
	}
	if commandOf(request).ResetType == "GracefulShutdown" && all(w.seenHosts("Server", index), isNew) && !w.hasFlag(request.Sender, "enforce-first-boot") {
		return "nobody had allowed a host to be shut down for its discovery"
	}
	return ""
}

func (w *world) whyNotRestarted(request journal.Entry) string {
	asked := anyBy(w.byKind["BMC"], request.Time, func(v *version) bool {
		return v.operation() == v1alpha1.OperationGracefulRestartBMC && w.namesBMC(v.Object.GetName(), request.BMC)
	})
	if !asked && !w.hasFlag(request.Sender, "bmc-failure-reset-delay") && !w.mayRestartForFirmware(request) {
		return "nobody had asked for a restart"
	}
	return ""
}

// whyNotBIOS lets any version of the settings so far answer for a write, since one may take back what an earlier staged.
func (w *world) whyNotBIOS(index int, request journal.Entry) string {
	hosts, written := slices.Concat(w.seenHosts("Server", index), w.seenHosts("UnmanagedServer", index)), bodyOf(request).Attributes
	if len(hosts) == 0 || len(written) == 0 {
		return ""
	}
	system := w.stateAt(request.BMC, request.Time).System(w.systemOf(request))
	var asking []*version
	unasked := maps.Clone(written)
	for _, settings := range w.byKind["BIOSSettings"] {
		if !settings.When.From.After(request.Time) && settings.text("spec", "version") == system.BIOSVersion && slices.ContainsFunc(hosts, settings.isFor) {
			asking = append(asking, settings)
			for _, step := range flowOf(settings) {
				maps.DeleteFunc(unasked, func(name string, _ json.RawMessage) bool { _, sets := step.Settings[name]; return sets })
			}
		}
	}
	switch {
	case len(unasked) > 0:
		return "no BIOSSettings for that BIOS version had those attributes"
	case !slices.ContainsFunc(hosts, func(host *version) bool {
		return host.Object.GetKind() != "Server" || w.hadMaintenance(host, asking[0], request)
	}):
		return "its Server had not been in Maintenance"
	case !w.wasHandled(request.BMC) && !slices.ContainsFunc(asking, func(v *version) bool { return !jumpsAStep(v, written, system.BIOS) }):
		return "an earlier step of the flow was not in force yet"
	}
	return ""
}

// isFor reports whether BIOS settings, or a BIOSVersion, name a host.
func (v *version) isFor(host *version) bool {
	return slices.ContainsFunc(hostKinds, func(hosts hostKind) bool {
		return hosts.kind == host.Object.GetKind() && v.text("spec", hosts.ref, "name") == host.Object.GetName()
	})
}

func flowOf(settings *version) []v1alpha1.SettingsFlowItem {
	return decode[v1alpha1.BIOSSettings](settings).Spec.SettingsFlow
}

// jumpsAStep reports whether attributes are those of a step whose forerunner a BIOS does not have. Deleted settings take theirs back in any order.
func jumpsAStep(settings *version, written map[string]json.RawMessage, bios map[string]any) bool {
	flow := flowOf(settings)
	return !settings.isDeleting() && slices.ContainsFunc(flow, func(step v1alpha1.SettingsFlowItem) bool {
		isWritten := slices.ContainsFunc(slices.Collect(maps.Keys(written)), func(name string) bool { _, sets := step.Settings[name]; return sets })
		return isWritten && slices.ContainsFunc(flow, func(earlier v1alpha1.SettingsFlowItem) bool {
			return earlier.Priority < step.Priority && differingValue(earlier, bios) != ""
		})
	})
}

// hadMaintenance reports whether a Server of that name has been in Maintenance between the creation of settings and a request.
func (w *world) hadMaintenance(server, settings *version, request journal.Entry) bool {
	return slices.ContainsFunc(w.byName[server.String()], func(v *version) bool {
		return v.isIn(v1alpha1.ServerStateMaintenance) && overlap(v.possible(), spanOf(settings.origin().When.From, request.Time))
	})
}

// bmcSettingsOf returns the versions so far of the settings for the firmware that the BMC of a request runs.
func (w *world) bmcSettingsOf(request journal.Entry) []*version {
	return slices.DeleteFunc(slices.Clone(w.byKind["BMCSettings"]), func(v *version) bool {
		return v.When.From.After(request.Time) || !w.namesBMC(v.text("spec", "BMCRef", "name"), request.BMC) ||
			v.text("spec", "version") != w.stateAt(request.BMC, request.Time).FirmwareVersion
	})
}

func (w *world) whyNotManager(index int, request journal.Entry) string {
	asking, servers := w.bmcSettingsOf(request), w.seenHosts("Server", index)
	if len(asking) == 0 {
		return "there were no BMCSettings for that firmware"
	}
	if !slices.ContainsFunc(asking, func(settings *version) bool {
		return !slices.ContainsFunc(servers, func(server *version) bool {
			wasThere := server.text("spec", "bmcRef", "name") == settings.text("spec", "BMCRef", "name") && server.origin().When.Until.Before(settings.origin().When.From)
			return wasThere && !server.isDeleting() && w.owns(request.Sender, server.scoped()) && !w.hadMaintenance(server, settings, request)
		})
	}) {
		return "a Server of the BMC had not been in Maintenance"
	}
	return ""
}

func (w *world) whyNotAccount(request journal.Entry) string {
	name := cmp.Or(request.Account, bodyOf(request).UserName)
	asks := func(user *version) bool {
		return user.text("spec", "userName") == name && w.namesBMC(user.text("spec", "bmcRef", "name"), request.BMC) &&
			(request.Method != http.MethodDelete || user.isDeleting())
	}
	if name == "" || anyBy(w.byKind["BMCUser"], request.Time, asks) || slices.ContainsFunc(w.bmcSettingsOf(request), func(v *version) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(decode[v1alpha1.BMCSettings](v).Spec.Settings)), func(key string) bool { return strings.Contains(key, "/Accounts") })
	}) {
		return ""
	}
	return "no BMCUser had asked for that"
}
