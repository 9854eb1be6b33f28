package scenario

import (
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/e2e/history"
	simulated "github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

var apiEffects = []string{"status", "delay", "drop", "hold", "holdReply", "loseReply", "truncate", "expire"}

func (l *linter) lintFault(fault *Fault) {
	if fault.Line == 0 {
		return
	}
	l.checkName(fault.Position, "a fault", fault.Name)
	if slices.Contains(l.faultNames, fault.Name) {
		l.file.Problemf(fault.LineOf("name"), "two faults are named %q", fault.Name)
	}
	l.faultNames, l.activeFaults = append(l.faultNames, fault.Name), append(l.activeFaults, fault.Name)
	if fault.Has("api") {
		l.lintAPIFault(fault)
		return
	}
	l.forbid(fault.Position, "for a BMC; it ends the watches that api matches", "expire")
	l.checkRule(fault)
	l.lintRequestFilter(&fault.Request)
	l.forbid(fault.Request.Position, "in a fault, which is chosen before there is an answer", "status", "applied")
	l.forbid(fault.Request.Position, "in the request of a fault; put it under when", "body")
}

// checkRule reports what the simulator would refuse in any kind of file.
func (l *linter) checkRule(fault *Fault) {
	bare := *fault
	// The name and the request have messages of their own, with their lines.
	bare.Name, bare.Request = "f", RequestFilter{}
	if slices.Equal(fault.Request.Op, []journal.Op{journal.Connect}) {
		bare.Request.Op = fault.Request.Op
	}
	if _, err := bare.Rule(nil); err != nil {
		l.reportEach(fault.Line, errors.New(strings.TrimPrefix(err.Error(), `fault "f": `)))
	}
}

func (l *linter) lintAPIFault(fault *Fault) {
	l.exactlyOne(fault.Position, "a fault", "request", "api")
	filter := fault.Extra.API
	if filter == nil || len(filter.From) == 0 {
		l.file.Problemf(fault.LineOf("api"), "api needs from in a fault: the instances or replicas whose calls it acts on")
		return
	}
	l.lintCallFilter(filter)
	l.forbid(filter.Position, "in a fault, which is chosen before there is an answer", "status", "foreign")
	l.forbid(fault.Position, "for the API server, which does not alter its replies", "merge")
	l.forbid(fault.Position, "for the API server; it is about the state of a BMC", "when", "then")
	for _, sender := range filter.From {
		if instance := history.InstanceOf(sender); l.scenario.Actor(instance) != nil {
			l.file.Problemf(filter.LineOf("from"), "%s is an actor, and only an instance's calls pass through the faults", instance)
		} else if !slices.Contains(l.scenario.Proxied, instance) {
			l.scenario.Proxied = append(l.scenario.Proxied, instance)
		}
	}
	switch {
	case fault.Extra.Expire:
		l.forbid(fault.Position, "beside expire; give each effect a fault of its own",
			"status", "body", "delay", "drop", "hold", "holdReply", "loseReply", "headers", "applied", "truncate")
		bare := *fault
		bare.Effect = simulated.Effect{}
		l.checkRule(&bare)
	case reflect.ValueOf(fault.Effect).IsZero() && !fault.Has("merge") || fault.Has("expire"):
		l.file.Problemf(fault.Line, "no effect: give one of %s", strings.Join(apiEffects, ", "))
	default:
		l.checkRule(fault)
	}
	l.checkPossible(fault)
}

// checkPossible refuses what no API server does, since an operator could be blamed for not coping with it.
func (l *linter) checkPossible(fault *Fault) {
	verbs, status := fault.Extra.API.Verb, fault.Effect.Status
	isWrite := func(verb string) bool { return history.Call{Verb: verb}.IsWrite() }
	hasSelector := func(verb string) bool { return verb == "list" || verb == "watch" || verb == "deletecollection" }
	switch {
	case fault.Extra.Expire && len(verbs) > 0 && !slices.Contains(verbs, "watch"):
		l.file.Problemf(fault.Extra.API.LineOf("verb"), "only a watch can expire")
	case status >= http.StatusOK && status < http.StatusBadRequest:
		l.file.Problemf(fault.LineOf("status"), "status %d: the API server does not report success for a call that it did not carry out; use 400 or above", status)
	case fault.Effect.Applied && status != 0 && status < http.StatusInternalServerError:
		l.file.Problemf(fault.LineOf("applied"), "applied: the API server refuses with %d only what it has not carried out; use 500 or above", status)
	case status == http.StatusConflict && len(verbs) > 0 && !slices.ContainsFunc(verbs, isWrite):
		l.file.Problemf(fault.LineOf("status"), "status 409: only a write can conflict")
	case len(fault.Extra.API.Selector) > 0 && !slices.Contains(fault.Extra.API.Selector, "") && len(verbs) > 0 && !slices.ContainsFunc(verbs, hasSelector):
		l.file.Problemf(fault.Extra.API.LineOf("selector"), "only a list, a watch or a deletecollection has a selector")
	}
	for _, ref := range fault.Extra.API.Object {
		if len(fault.Extra.API.Kind) > 0 && !slices.Contains(fault.Extra.API.Kind, ref.Kind) {
			l.file.Problemf(fault.Extra.API.LineOf("object"), "%s is of none of those kinds, so no call could match it", ref)
		}
	}
}
