package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
)

// hostKind is a kind that BIOS settings can be for, with the fields that name and select it.
type hostKind struct{ kind, ref, selector string }

var hostKinds = []hostKind{
	{"Server", "serverRef", "serverSelector"},
	{"UnmanagedServer", "unmanagedServerRef", "unmanagedServerSelector"},
}

func (e *endState) missingOfBIOSSettings(v *version, r route) Finding {
	for _, hosts := range hostKinds {
		host := e.target(v, hosts.kind, hosts.ref)
		if host == nil || e.givesWay(v, e.naming("BIOSSettings", hosts.ref, host)) {
			continue
		}
		if v.text("spec", "version") != r.system.BIOSVersion {
			return e.waitsForVersion(v)
		}
		differs := differingAttribute(v, r.system.BIOS)
		switch state := v1alpha1.SettingsState(v.state()); {
		case host.isIn(v1alpha1.ServerStateParked):
		case state == v1alpha1.SettingsApplied && differs != "":
			return untrue("says Applied, but the BIOS has another value (%s)", differs)
		case state == v1alpha1.SettingsApplied && e.offers(v, operatorprofile.Reference) && differingAttribute(v, r.system.PendingBIOS) != "":
			return untrue("says Applied, but the next boot would undo it (%s)", differingAttribute(v, r.system.PendingBIOS))
		case isOpen(host) && hosts.kind == "UnmanagedServer" && !e.keepsGate(host):
			return unreached("has not closed the gate of its host")
		case hosts.kind == "Server" && e.forgotRetry(v):
			return unreached("has not carried out its operation (%s)", v.operation())
		case state == v1alpha1.SettingsApplied:
			return first(e.releases(v), e.mustBeReady(v))
		case state == v1alpha1.SettingsFailed:
		case hosts.kind == "UnmanagedServer" && (differs != "" || len(r.system.PendingBIOS) > 0):
		case !e.waitsForMaintenance(v, host):
			return unreached("is %s, although nothing holds it up", cmp.Or(string(state), "without a state"))
		}
	}
	return Finding{}
}

// givesWay reports whether settings may be waiting for a rival. With the reference behaviour, only those that say so are.
func (e *endState) givesWay(settings *version, rivals []*version) bool {
	return len(rivals) > 1 && (e.relabelled || !e.offers(settings, operatorprofile.Reference) || readyCondition(settings).Reason == v1alpha1.ReasonConflict)
}

// waitsForVersion finds settings for another version that keep a Server meanwhile.
func (e *endState) waitsForVersion(settings *version) Finding {
	if readyCondition(settings).Reason == v1alpha1.ReasonVersionUpdatePending && e.offers(settings, operatorprofile.Reference) {
		return e.releases(settings)
	}
	return Finding{}
}

func (e *endState) forgotRetry(settings *version) bool {
	return strings.HasPrefix(settings.operation(), v1alpha1.OperationRetry) && e.offers(settings, operatorprofile.Reference)
}

// differingAttribute describes a value of the settings that a BIOS does not have, or nothing.
func differingAttribute(settings *version, bios map[string]any) (differs string) {
	for _, step := range flowOf(settings) {
		differs = cmp.Or(differs, differingValue(step, bios))
	}
	return differs
}

func differingValue(step v1alpha1.SettingsFlowItem, bios map[string]any) string {
	for _, name := range slices.Sorted(maps.Keys(step.Settings)) {
		if got, exists := bios[name]; exists && !strings.EqualFold(fmt.Sprint(got), step.Settings[name]) {
			return fmt.Sprintf("%s is %v", name, got)
		}
	}
	return ""
}

// releases finds a maintenance that settings have created, and no longer need.
func (e *endState) releases(settings *version) Finding {
	for _, maintenance := range e.remaining("ServerMaintenance") {
		if metav1.IsControlledBy(maintenance.Object, settings.Object) && e.sees(settings, maintenance) && !isHeld(maintenance) {
			return unreached("has nothing to do, but keeps its maintenance (%s)", maintenance)
		}
	}
	return Finding{}
}

// waitsForMaintenance reports whether settings may be waiting for a Server: for one that another holds, or for their turn or approval.
func (e *endState) waitsForMaintenance(settings, server *version) bool {
	named := settings.field("spec", "serverMaintenanceRef") != nil || settings.field("spec", "serverMaintenanceRefs") != nil
	if ref := settings.reference("ServerMaintenance", "serverMaintenanceRef"); ref != "" && e.offers(settings, operatorprofile.Reference) {
		theirs := e.live(ref)
		if !e.sees(settings, theirs) || !metav1.IsControlledBy(theirs.Object, settings.Object) {
			return !e.sees(settings, theirs) || isHeld(theirs) || maintenanceOf(server) != ref
		}
	}
	maintenances := e.naming("ServerMaintenance", "serverRef", server)
	if len(maintenances) == 0 {
		return named && e.relabelled || isHeld(server) || server.isIn(v1alpha1.ServerStateParked)
	}
	return !slices.ContainsFunc(maintenances, func(m *version) bool {
		isOwn := metav1.IsControlledBy(m.Object, settings.Object) && e.sees(settings, m) && !isHeld(m)
		claim := e.target(server, "ServerClaim", "serverClaimRef")
		return isOwn && maintenanceOf(server) == m.String() && (claim == nil || !isHeld(claim))
	})
}

func (e *endState) missingOfBMCSettings(v *version, r route) Finding {
	bmc := e.target(v, "BMC", "BMCRef")
	variables, resolved := e.variablesOf(v)
	if bmc == nil || e.givesWay(v, e.naming("BMCSettings", "BMCRef", bmc)) || !resolved {
		return Finding{}
	}
	state, fits := v1alpha1.SettingsState(v.state()), v.text("spec", "version") == e.lastState[r.bmc].FirmwareVersion
	hosts := slices.Concat(e.naming("Server", "bmcRef", bmc), e.naming("UnmanagedServer", "bmcRef", bmc))
	waits := len(hosts) < len(e.lastState[r.bmc].Systems) || slices.ContainsFunc(hosts, func(host *version) bool {
		return !e.sees(v, host) || host.isDeleting() || !e.routeOf(host).isClear() || e.waitsForMaintenance(v, host)
	})
	switch {
	case !fits:
		return e.waitsForVersion(v)
	case waits && state != v1alpha1.SettingsApplied || state == v1alpha1.SettingsFailed:
		return Finding{}
	case state == v1alpha1.SettingsApplied:
		return first(e.wasSent(v, r, variables), e.releases(v), e.mustBeReady(v))
	}
	return unreached("is %s, although nothing holds it up", cmp.Or(string(state), "without a state"))
}

func (e *endState) missingOfUser(v *version, r route) Finding {
	name := v.text("spec", "userName")
	rivalled := slices.ContainsFunc(e.remaining("BMCUser"), func(other *version) bool {
		return other != v && other.text("spec", "userName") == name && e.namesBMC(other.text("spec", "bmcRef", "name"), r.bmc)
	})
	if r.bmc == "" || rivalled && (e.relabelled || !e.offers(v, operatorprofile.Reference) || readyCondition(v).Reason == v1alpha1.ReasonConflict) || v.text("spec", "bmcSecretRef", "name") != "" && e.target(v, "BMCSecret", "bmcSecretRef") == nil {
		return Finding{}
	}
	switch account, exists := e.lastState[r.bmc].Accounts[name]; {
	case !exists || !account.Enabled:
		return unreached("has no account on its BMC")
	case account.Role != v.text("spec", "roleID"):
		return unreached("has an account with another role (%s)", account.Role)
	case v.annotation(v1alpha1.OperationAnnotation) == v1alpha1.OperationRotateCredentials:
		return unreached("has not carried out its operation (%s)", v1alpha1.OperationRotateCredentials)
	case v.text("status", "effectiveBMCSecretRef", "name") != v.text("spec", "bmcSecretRef", "name") && e.offers(v, operatorprofile.Reference):
		return unreached("has a password that has not come into force")
	case e.offers(v, operatorprofile.Reference) && !rivalled && !e.wasHandled(r.bmc) && e.lacksPassword(v, r):
		return untrue("names a BMCSecret whose password its account does not have")
	}
	return e.mustBeReady(v)
}
