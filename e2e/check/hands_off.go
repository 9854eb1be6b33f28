package check

import (
	"encoding/json"
	"maps"
	"net/http"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

var (
	// bmcTrees hold the settings of a BMC itself.
	bmcTrees = regexp.MustCompile(`(?i)^/redfish/v1/(Managers|(Account|Session|Event|Certificate|License|Telemetry)Service)(/|$)`)
	// hostPaths and hostAttributes are what vendors keep in those trees, although it can switch a host or decide what it boots.
	hostPaths      = regexp.MustCompile(`(?i)/actions/|/job|virtualmedia|remote(map|control)`)
	hostAttributes = regexp.MustCompile(`(?i)"(ServerBoot|ServerPwr|RFS|VirtualMedia)\.`)
	variable       = regexp.MustCompile(`\\\$\\\([^)]*\\\)`) // $(NAME), once it is quoted
)

// unmanagedHandsOff finds every write to an unmanaged host or its BMC that is not known to be allowed.
// A refusal excuses none. Whether BIOS values and updates had an open gate is for [maintenanceGate].
func unmanagedHandsOff(w *world) []Finding {
	var found offences
	restarts := newAsks(w)
	for _, request := range w.Fleet.Requests {
		if request.Sender != "" && request.Op.Is(journal.Write) && w.isUnmanaged(request) {
			found.add(request, w.whyNotOnUnmanaged(request, restarts))
		}
	}
	return append(found.findings(), selfAdoptions(w)...)
}

func asksRestart(v *version) bool {
	return v.annotation(v1alpha1.OperationAnnotation) == v1alpha1.OperationGracefulRestartBMC
}

func (w *world) whyNotOnUnmanaged(request journal.Entry, restarts asks) string {
	var body map[string]json.RawMessage
	_ = json.Unmarshal([]byte(request.Body), &body) // a body that is no object has no allowed key
	switch {
	case request.Op == journal.WriteBIOS && stagesBIOSValues(request, body):
		return ""
	case request.Op == journal.ResetManager && !strings.Contains(strings.ToLower(request.Path), "defaults"):
		if restarts.cover(request, w.objectsOfBMC(request.BMC), asksRestart) ||
			w.restartsForFirmware(journal.BMC, request) && w.gatesAreOpen(request, opening.admitsSequel) {
			return ""
		}
		return "it has an unmanaged host, and nobody asked for a restart"
	case request.Component != "":
		return w.whyNoUpdateOnUnmanaged(request)
	case !staysInBMC(request):
		return "the host is unmanaged"
	case request.Op == journal.Subscribe, request.Op == journal.WriteAccount && w.hasUser(request, body), w.hasSetting(request, body):
		return ""
	default:
		return "it has an unmanaged host, and no BMCSettings or BMCUser asked for that"
	}
}

func (w *world) whyNoUpdateOnUnmanaged(request journal.Entry) string {
	asks := func(v *version) bool { return v.namesImage(request) && v.field("spec", "serverRef") == nil }
	switch {
	case !slices.ContainsFunc(w.askingFor(request.Component, request), asks):
		return "it has an unmanaged host, and no " + firmwareKinds[request.Component] + " asked for that image"
	case rebootsHost(request):
		return "the host is unmanaged, and with the apply time Immediate a BMC may reboot it"
	}
	return ""
}

// stagesBIOSValues accepts attributes, and the job that has a Dell apply them at a boot that someone else starts.
func stagesBIOSValues(request journal.Entry, body map[string]json.RawMessage) bool {
	hasOnly := func(needed string, optional ...string) bool {
		others := slices.DeleteFunc(slices.Collect(maps.Keys(body)), func(key string) bool { return key == needed || slices.Contains(optional, key) })
		return body[needed] != nil && len(others) == 0
	}
	// The simulator guesses the op of a path that it lacks. That leaves no system, and a 404 that no fault made.
	hasSystem, isUnknown := request.System >= 0, request.Status == http.StatusNotFound && request.Fault == ""
	return hasSystem && hasOnly("Attributes", "@Redfish.SettingsApplyTime") && !strings.Contains(strings.ToLower(request.Path), "/actions/") ||
		hasOnly("TargetSettingsURI") && request.Method == http.MethodPost && !isUnknown
}

func staysInBMC(request journal.Entry) bool {
	return slices.Contains([]journal.Op{journal.WriteManager, journal.WriteAccount, journal.Subscribe, journal.Write}, request.Op) &&
		bmcTrees.MatchString(path.Clean(request.Path)) && !hostPaths.MatchString(request.Path) && !hostAttributes.MatchString(request.Body)
}

// objectsOfBMC returns the versions of the BMC objects that ever led to a BMC.
func (w *world) objectsOfBMC(bmc string) []*version {
	return slices.DeleteFunc(slices.Clone(w.byKind["BMC"]), func(v *version) bool {
		return v.bmc != bmc && (v.text("spec", "endpointRef", "name") == "" || !w.namesBMC(v.Object.GetName(), bmc))
	})
}

// hasUser reports whether a user's BMCUser names the BMC, the account that a write is to, and the name that it gives.
func (w *world) hasUser(request journal.Entry, body map[string]json.RawMessage) bool {
	var newName string
	_ = json.Unmarshal(body["UserName"], &newName) // then it gives none
	return slices.ContainsFunc(w.byKind["BMCUser"], func(user *version) bool {
		fits := func(name string) bool { return name == "" || name == user.text("spec", "userName") }
		return fits(request.Account) && fits(newName) &&
			w.standsAround(user, request) && w.namesBMC(user.text("spec", "bmcRef", "name"), request.BMC) && user.origin().By == ""
	})
}

// hasSetting reports whether a BMCSettings names a request, or each of the attributes in it.
func (w *world) hasSetting(request journal.Entry, body map[string]json.RawMessage) bool {
	var attributes map[string]json.RawMessage
	_ = json.Unmarshal(body["Attributes"], &attributes) // then it has none
	return slices.ContainsFunc(w.byKind["BMCSettings"], func(v *version) bool {
		if !w.standsAround(v, request) || !w.namesBMC(v.text("spec", "BMCRef", "name"), request.BMC) {
			return false
		}
		settings, _ := v.field("spec", "settings").(map[string]any)
		lacks := func(wanted string) bool {
			return !slices.ContainsFunc(slices.Collect(maps.Keys(settings)), func(key string) bool { return keyFits(key, wanted) })
		}
		return !lacks(request.Method+" "+request.Path) || len(attributes) > 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(attributes)), lacks)
	})
}

// keyFits lets a variable in the key of a setting stand for anything.
func keyFits(key, wanted string) bool {
	plain := func(text string) string { return strings.TrimSuffix(strings.Join(strings.Fields(text), " "), "/") }
	fits, _ := regexp.MatchString("^"+variable.ReplaceAllString(regexp.QuoteMeta(plain(key)), ".*")+"$", plain(wanted))
	return fits
}

// selfAdoptions finds an instance undoing what declares a host unmanaged.
func selfAdoptions(w *world) []Finding {
	var findings []Finding
	for _, v := range w.versions {
		before := v.previous
		if v.By == "" || before == nil || before.Object.GetDeletionTimestamp() != nil {
			continue
		}
		altered := func(field string) bool {
			return before.field("spec", field) != nil && (v.Deleted || !reflect.DeepEqual(before.field("spec", field), v.field("spec", field)))
		}
		if isExternal(before) && altered("serverLifecycle") ||
			v.Object.GetKind() == "UnmanagedServer" && slices.ContainsFunc([]string{"bmc", "bmcRef", "systemUUID", "systemURI"}, altered) {
			findings = append(findings, foundAt(v.When.Until, "%s changed or deleted %s at %s, which declared a host unmanaged",
				describeSender(v.By), v, v.When.From.Local().Format(clock)))
		}
	}
	return findings
}
