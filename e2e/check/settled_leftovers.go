package check

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	simulated "github.com/bmclab-dev/bmclab/redfishsim/machine"
)

func leftOver(format string, args ...any) Finding {
	return Finding{Rule: ruleNothingLeft, Message: fmt.Sprintf(format, args...)}
}

// gaveTrouble reports whether a BMC has refused or failed anything, or has been restarted or handled.
func (e *endState) gaveTrouble(bmc string) bool {
	ruined := hasUpdate(e.lastState[bmc].State, simulated.FlashFailed)
	return e.wasHandled(bmc) || ruined || slices.ContainsFunc(e.Fleet.Requests, func(request journal.Entry) bool {
		restarts := request.Op == journal.ResetManager || request.Component == journal.BMC
		failed := request.Status >= http.StatusBadRequest && (request.Op != journal.Read || request.Status != http.StatusNotFound)
		return request.BMC == bmc && (failed || request.Blocked || restarts || request.Fault+request.Quirk != "")
	})
}

// mayHaveRefused reports whether a BMC has turned a write down or not kept one, or may have seemed to.
func (e *endState) mayHaveRefused(bmc string) bool {
	return e.wasHandled(bmc) || e.rerouted || slices.ContainsFunc(e.Fleet.Requests, func(request journal.Entry) bool {
		isAnswered := request.Status != 0 && request.Status < http.StatusInternalServerError
		return request.BMC == bmc && request.Op.Is(journal.Write) && isAnswered && (!request.Applied || request.Fault+request.Quirk != "")
	})
}

// wasCalm reports whether nothing has ever stood between the objects and a BMC. What fails there is then the operator's doing.
func (e *endState) wasCalm(bmc string) bool {
	return bmc != "" && !e.gaveTrouble(bmc) && !e.rerouted
}

// leftOnBMC finds what an instance has made on a BMC, and no object wants any longer.
func (e *endState) leftOnBMC(bmc string) Finding {
	if !slices.ContainsFunc(e.scenario.Instances, isReference) || e.gaveTrouble(bmc) || slices.ContainsFunc(e.versions, isHeld) {
		return Finding{}
	}
	if found := first(e.leftSessions(bmc), e.leftSubscriptions(bmc)); found.Rule != "" || e.rerouted {
		return found
	}
	return first(e.leftAccounts(bmc), e.leftStaged(bmc))
}

// leftSessions allows a running process one session for each object in its scope that has the BMC's address and credentials.
func (e *endState) leftSessions(bmc string) Finding {
	for _, process := range e.Processes {
		if _, paused := process.PausedSince(); paused || process.Ending != "" {
			continue
		}
		spare := 0
		for _, session := range e.lastState[bmc].Sessions {
			if session.Sender == process.Sender && session.Opened.After(process.Life.From) {
				spare++
			}
		}
		for _, holder := range e.holders[bmc] {
			hasSecret := holder.Object.GetKind() != "BMC" || e.target(holder, "BMCSecret", "bmcSecretRef") != nil
			if holder.next == nil && e.owns(process.Sender, holder.scoped()) && hasSecret {
				spare--
			}
		}
		if spare > 0 {
			return leftOver("instance %s keeps a session that no object needs on BMC %s", history.InstanceOf(process.Sender), bmc)
		}
	}
	return Finding{}
}

// leftSubscriptions allows two for each BMC object. One that went after its secret, or its Endpoint, could not remove its own.
func (e *endState) leftSubscriptions(bmc string) Finding {
	objects := slices.DeleteFunc(e.remaining("BMC"), func(v *version) bool { return !e.namesBMC(v.Object.GetName(), bmc) })
	lostItsWay := e.relabelled || len(e.byKind["BMCSettings"]) > 0 || slices.ContainsFunc(e.versions, func(v *version) bool {
		kind := v.Object.GetKind()
		isTwin := kind == "BMC" && readyCondition(v).Reason == v1alpha1.ReasonConflict
		return isTwin || (kind == "BMCSecret" || kind == "Endpoint") && (v.Deleted || v.isDeleting())
	})
	if !lostItsWay && e.subscriptions(bmc) > 2*len(objects) {
		return leftOver("subscriptions that no object needs are still on BMC %s", bmc)
	}
	return Finding{}
}

func (e *endState) leftAccounts(bmc string) Finding {
	isFor := func(user *version) bool { return e.namesBMC(user.text("spec", "bmcRef", "name"), bmc) }
	for _, user := range e.byKind["BMCUser"] {
		name := user.text("spec", "userName")
		wentLast := user.isDeleting() && user.next != nil && user.next.Deleted && user.next.By != "" && user.text("status", "effectiveBMCSecretRef", "name") != ""
		if wentLast && isFor(user) && e.lastState[bmc].Accounts[name].Enabled && !slices.ContainsFunc(e.byKind["BMCUser"], func(other *version) bool {
			return other.Object.GetUID() != user.Object.GetUID() && isFor(other) && other.text("spec", "userName") == name && (other.next == nil || isHeld(other))
		}) {
			return leftOver("the account of a deleted BMCUser (%s) is still on BMC %s", name, bmc)
		}
	}
	return Finding{}
}

// leftStaged leaves out a host whose BIOS nobody has written to, since a capture may come with pending values.
func (e *endState) leftStaged(bmc string) Finding {
	for i, system := range e.lastState[bmc].Systems {
		wrote := func(request journal.Entry) bool {
			return request.Op == journal.WriteBIOS && e.isFor(request, bmc, system.URI)
		}
		if len(system.PendingBIOS) == 0 || !slices.ContainsFunc(e.Fleet.Requests, wrote) {
			continue
		}
		hosts := e.hostsFor(bmc, i)
		if len(hosts) == 1 && hosts[0].Object.GetKind() == "Server" && !slices.ContainsFunc(e.remaining("BIOSSettings"), func(settings *version) bool {
			return settings.isFor(hosts[0])
		}) {
			return leftOver("the values of deleted BIOSSettings are still staged on BMC %s", bmc)
		}
	}
	return Finding{}
}

// locks are the fields in which a target names the settings that work on it.
var locks = map[string]struct{ kind, field string }{"Server": {"BIOSSettings", "biosSettingsRef"}, "BMC": {"BMCSettings", "bmcSettingsRef"}}

// leftOnObject finds what an instance has put on an object for another that is gone, and an object of its own making that nothing would remove.
func (e *endState) leftOnObject(v *version) Finding {
	if !e.offers(v, operatorprofile.Reference) || e.relabelled {
		return Finding{}
	}
	lock, isTarget := locks[v.Object.GetKind()]
	name := v.text("spec", lock.field, "name")
	switch {
	case v.origin().By != "" && controllerOf(v) == "" && controllerOf(v.origin()) == "":
		return leftOver("was made by an instance, and has no owner")
	case isTarget && name != "" && e.live(lock.kind+"/"+name) == nil:
		return leftOver("still names %s that are gone (%s)", lock.kind, name)
	case e.keepsFlashingMark(v):
		return leftOver("is still marked for an update that is over")
	case v.Object.GetKind() == "ServerClaim" && e.keepsApproval(v):
		return leftOver("is still marked for a maintenance that is gone")
	}
	return Finding{}
}

// keepsApproval leaves out a claim whose Server has been deleted, and one for which a maintenance came and went unseen.
func (e *endState) keepsApproval(claim *version) bool {
	server := e.target(claim, "Server", "serverRef")
	if claim.Object.GetLabels()[v1alpha1.MaintenanceNeededLabel] == "" || server == nil || e.byName[server.String()][0] != server.origin() {
		return false
	}
	return !slices.ContainsFunc(e.byKind["ServerMaintenance"], func(v *version) bool {
		return v.text("spec", "serverRef", "name") == server.Object.GetName() && (v.next == nil || v.next.Deleted && !hasFinalizer(v))
	})
}
