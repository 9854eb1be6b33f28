package check

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
)

// hostKinds are the two kinds that BIOS settings can be for, with the fields that name and select them.
var hostKinds = []struct{ kind, ref, selector string }{
	{"Server", "serverRef", "serverSelector"},
	{"UnmanagedServer", "unmanagedServerRef", "unmanagedServerSelector"},
}

func (e *endState) missingOfBIOSSettings(v *version, r route) Finding {
	for _, hosts := range hostKinds {
		host := e.target(v, hosts.kind, hosts.ref)
		if host == nil || len(e.naming("BIOSSettings", hosts.ref, host)) > 1 || v.text("spec", "version") != r.system.BIOSVersion {
			continue
		}
		differs := differingAttribute(v, r.system.BIOS)
		switch state := v1alpha1.SettingsState(v.text("status", "state")); {
		case host.text("status", "state") == string(v1alpha1.ServerStateParked):
		case state == v1alpha1.SettingsApplied && differs != "":
			return untrue("says Applied, but the BIOS has another value (%s)", differs)
		case host.annotation(v1alpha1.MaintenanceReadyAnnotation) == "true" && hosts.kind == "UnmanagedServer":
			return unreached("has not closed the gate of its host")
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

// differingAttribute describes a value of the settings that a BIOS does not have, or nothing.
func differingAttribute(settings *version, bios map[string]any) string {
	var typed v1alpha1.BIOSSettings
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(settings.Object.Object, &typed) // the schema has been checked
	for _, step := range typed.Spec.SettingsFlow {
		for _, name := range slices.Sorted(maps.Keys(step.Settings)) {
			if got, exists := bios[name]; exists && !strings.EqualFold(fmt.Sprint(got), step.Settings[name]) {
				return fmt.Sprintf("%s is %v", name, got)
			}
		}
	}
	return ""
}

// releases finds a maintenance that settings have created, and no longer need.
func (e *endState) releases(settings *version) Finding {
	for _, maintenance := range e.remaining("ServerMaintenance") {
		if metav1.IsControlledBy(maintenance.Object, settings.Object) && e.sees(settings, maintenance) && !isHeld(maintenance) {
			return unreached("is Applied, but keeps its maintenance (%s)", maintenance)
		}
	}
	return Finding{}
}

// waitsForMaintenance reports whether settings may be waiting for a Server: for one that another holds, or for their turn or approval.
func (e *endState) waitsForMaintenance(settings, server *version) bool {
	named := settings.field("spec", "serverMaintenanceRef") != nil || settings.field("spec", "serverMaintenanceRefs") != nil
	maintenances := e.naming("ServerMaintenance", "serverRef", server)
	if len(maintenances) == 0 {
		return named && e.relabelled || isHeld(server) || server.text("status", "state") == string(v1alpha1.ServerStateParked)
	}
	return !slices.ContainsFunc(maintenances, func(m *version) bool {
		isOwn := metav1.IsControlledBy(m.Object, settings.Object) && e.sees(settings, m) && !isHeld(m)
		claim := e.target(server, "ServerClaim", "serverClaimRef")
		return isOwn && maintenanceOf(server) == m.String() && (claim == nil || !isHeld(claim))
	})
}

func (e *endState) missingOfSet(v *version, _ route) Finding {
	for _, hosts := range hostKinds {
		selector := selectorOf(v, hosts.selector, labels.Nothing())
		for _, host := range e.remaining(hosts.kind) {
			if !e.sees(v, host) || host.isDeleting() || !selector.Matches(labels.Set(host.Object.GetLabels())) {
				continue
			}
			settings := e.naming("BIOSSettings", hosts.ref, host)
			if len(settings) == 0 {
				return unreached("has no BIOSSettings for a host (%s)", host)
			}
			child := settings[0]
			follows := metav1.IsControlledBy(child.Object, v.Object) && e.sees(v, child) && !isHeld(child) && !child.isDeleting() &&
				child.text("status", "state") != string(v1alpha1.SettingsInProgress)
			if follows && !reflect.DeepEqual(child.field("spec", "settingsFlow"), v.field("spec", "biosSettingsTemplate", "settingsFlow")) {
				return unreached("has not given a child its template (%s)", child)
			}
		}
	}
	return Finding{}
}

func (e *endState) missingOfBMCSettings(v *version, r route) Finding {
	bmc := e.target(v, "BMC", "BMCRef")
	if bmc == nil || len(e.naming("BMCSettings", "BMCRef", bmc)) > 1 || v.field("spec", "variables") != nil {
		return Finding{}
	}
	state, fits := v1alpha1.SettingsState(v.text("status", "state")), v.text("spec", "version") == e.lastState[r.bmc].FirmwareVersion
	hosts := slices.Concat(e.naming("Server", "bmcRef", bmc), e.naming("UnmanagedServer", "bmcRef", bmc))
	waits := len(hosts) < len(e.lastState[r.bmc].Systems) || slices.ContainsFunc(hosts, func(host *version) bool {
		return !e.sees(v, host) || host.isDeleting() || !e.routeOf(host).isClear() || e.waitsForMaintenance(v, host)
	})
	switch {
	case !fits || waits && state != v1alpha1.SettingsApplied || state == v1alpha1.SettingsFailed:
		return Finding{}
	case state == v1alpha1.SettingsApplied:
		return first(e.releases(v), e.mustBeReady(v))
	}
	return unreached("is %s, although nothing holds it up", cmp.Or(string(state), "without a state"))
}

func (e *endState) missingOfUser(v *version, r route) Finding {
	name := v.text("spec", "userName")
	rivalled := slices.ContainsFunc(e.remaining("BMCUser"), func(other *version) bool {
		return other != v && other.text("spec", "userName") == name && e.namesBMC(other.text("spec", "bmcRef", "name"), r.bmc)
	})
	if r.bmc == "" || rivalled || v.text("spec", "bmcSecretRef", "name") != "" && e.target(v, "BMCSecret", "bmcSecretRef") == nil {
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
	}
	return e.mustBeReady(v)
}
