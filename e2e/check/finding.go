// Package check judges a history. Everything here is a function of the
// scenario and the evidence, and works out ownership without the operator's code.
package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/internal/invariant"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// Finding is one reason why a scenario did not pass.
type Finding struct {
	// Rule is the name of an invariant, or of a cause of doubt.
	Rule    string `json:"rule"`
	Message string `json:"message"`
	// At is when it happened, if it has a moment.
	At time.Time `json:"at,omitzero"`
	// Requests are the sequence numbers of the requests at fault.
	Requests []uint64 `json:"-"`
}

func foundAt(at time.Time, format string, args ...any) Finding {
	return Finding{At: at, Message: fmt.Sprintf(format, args...)}
}

func underRule(rule string, findings []Finding) []Finding {
	for i := range findings {
		findings[i].Rule = rule
	}
	return findings
}

// invariants hold in every scenario, over its whole history.
var invariants = []struct {
	name  string
	check func(*world) []Finding
}{
	{invariant.BMCIsolation, bmcIsolation},
	{invariant.DrainKept, drainKept},
	{invariant.APIIsolation, apiIsolation},
	{invariant.UnmanagedHandsOff, unmanagedHandsOff},
	{invariant.MaintenanceGate, maintenanceGate},
	{invariant.SingleBinding, singleBinding},
	{invariant.TenantUndisturbed, tenantUndisturbed},
	{invariant.FlashedOnce, flashedOnce},
	{invariant.FlashUndisturbed, flashUndisturbed},
	{invariant.CredentialsHeld, credentialsHeld},
	{invariant.SecretsKept, secretsKept},
	{invariant.NoSessionLeak, noSessionLeak},
	{invariant.NoCrash, noCrash},
}

// optionalInvariants hold in the scenarios that name them.
var optionalInvariants = map[string]func(*world) []Finding{
	invariant.ClaimFits:            claimFits,
	invariant.StatesInOrder:        statesInOrder,
	invariant.MaintenanceInTurn:    maintenanceInTurn,
	invariant.BootPrepared:         bootPrepared,
	invariant.WritesAskedFor:       writesAskedFor,
	invariant.IgnoredLeftAlone:     ignoredLeftAlone,
	invariant.UsersWorkKept:        usersWorkKept,
	invariant.ReadsFirst:           readsFirst,
	invariant.RecordsFirst:         recordsFirst,
	invariant.ForeignSecretsUnread: foreignSecretReads,
	invariant.NoHammering:          noHammering,
}

// Invariants returns every breach of an invariant.
func Invariants(s *scenario.Scenario, h *history.History) []Finding {
	w := newWorld(s, h)
	var findings []Finding
	for _, always := range invariants {
		findings = append(findings, underRule(always.name, always.check(w))...)
	}
	for _, name := range invariant.Optional {
		if slices.Contains(s.Invariants, name) {
			findings = append(findings, underRule(name, optionalInvariants[name](w))...)
		}
	}
	return findings
}

const clock = "15:04:05.000"

// describeRequest names the sender, the request and the BMC.
func describeRequest(request journal.Entry) string {
	sender := "an unknown sender"
	if request.Sender != "" {
		sender = describeSender(request.Sender)
	}
	action := fmt.Sprintf("sent %s %s (%s) to", request.Method, plaintext.Line(request.Path), request.Op)
	if request.Op == journal.Connect {
		action = "opened a connection (Connect) to"
	}
	var outcome string
	if request.Blocked {
		outcome = ", blocked by the network"
	} else if request.Status != 0 {
		outcome = fmt.Sprintf(", answered %d", request.Status)
	}
	return fmt.Sprintf("%s %s BMC %s at %s%s", sender, action, request.BMC, request.Time.Format(clock), outcome)
}

func describeSender(sender string) string {
	if history.IsActor(sender) {
		return "actor " + sender
	}
	if instance, replica, _ := strings.Cut(sender, "/"); replica != "0" {
		return fmt.Sprintf("instance %s (replica %s)", instance, replica)
	}
	return "instance " + history.InstanceOf(sender)
}

func describeCall(call history.Call) string {
	outcome := "not answered"
	if call.Answer() != 0 {
		outcome = fmt.Sprintf("answered %d", call.Answer())
	}
	if call.Fault != nil {
		outcome += " (fault " + call.Fault.Name + ")"
	}
	return fmt.Sprintf("%s called %s on %s at %s, %s", describeSender(call.From+call.Actor), call.Verb, call.Target(), call.Sent().Local().Format(clock), outcome)
}

// offences gathers offending requests under their reasons.
type offences struct {
	reasons  []string
	requests map[string][]journal.Entry
}

// add does nothing without a reason.
func (o *offences) add(request journal.Entry, why string) {
	if why == "" {
		return
	}
	if o.requests == nil {
		o.requests = map[string][]journal.Entry{}
	}
	if o.requests[why] == nil {
		o.reasons = append(o.reasons, why)
	}
	o.requests[why] = append(o.requests[why], request)
}

func (o *offences) findings() []Finding {
	var findings []Finding
	for _, why := range o.reasons {
		findings = append(findings, summarise(o.requests[why], why)...)
	}
	return findings
}

// summarise describes offending requests once for each sender and BMC, by the
// first real request. A connection alone would not say what the sender was after.
func summarise(offences []journal.Entry, why string) []Finding {
	type pair struct{ sender, bmc string }
	var order []pair
	groups := map[pair][]journal.Entry{}
	for _, request := range offences {
		key := pair{request.Sender, request.BMC}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], request)
	}
	var findings []Finding
	for _, key := range order {
		requests := slices.DeleteFunc(slices.Clone(groups[key]), func(request journal.Entry) bool { return request.Op == journal.Connect })
		if len(requests) == 0 {
			requests = groups[key]
		}
		finding := foundAt(requests[0].Time, "%s; %s", describeRequest(requests[0]), why)
		if len(requests) > 1 {
			finding.Message += fmt.Sprintf(" (and %d more)", len(requests)-1)
		}
		for _, request := range groups[key] {
			finding.Requests = append(finding.Requests, request.Seq)
		}
		findings = append(findings, finding)
	}
	return findings
}
