package scenario

import (
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/e2e/history"
)

var apiEffects = []string{"status", "delay", "drop", "hold", "holdReply", "loseReply", "expire"}

func (l *linter) lintFault(fault *Fault) {
	if fault.Line == 0 {
		return
	}
	l.checkName(fault.Position, "a fault", fault.Name)
	if slices.Contains(l.faultNames, fault.Name) {
		l.file.Problemf(fault.LineOf("name"), "two faults are named %q", fault.Name)
	}
	l.faultNames, l.activeFaults = append(l.faultNames, fault.Name), append(l.activeFaults, fault.Name)
	l.checkRange(fault.Position, "skip", fault.Skip, 0, 1e9)
	l.checkRange(fault.Position, "times", fault.Times, 1, 1e9)
	if fault.Has("for") && !fault.Misfit("for") && fault.For <= 0 {
		l.file.Problemf(fault.LineOf("for"), "for must be above 0s; leave it out for a fault that lasts until it is cleared")
	}
	if fault.Has("api") {
		l.lintAPIFault(fault)
		return
	}
	l.forbid(fault.Position, "for a BMC; it ends the watches that api matches", "expire")
	if !fault.Has("expire") {
		l.reportEach(fault.Line, fault.Effect.Validate())
	}
	l.lintRequestFilter(&fault.Request)
	l.forbid(fault.Request.Position, "in a fault, which is chosen before there is an answer", "status", "applied")
	l.forbid(fault.Request.Position, "in the request of a fault", "body")
}

func (l *linter) lintAPIFault(fault *Fault) {
	l.exactlyOne(fault.Position, "a fault", "request", "api")
	filter := fault.API
	if filter == nil || len(filter.From) == 0 {
		l.file.Problemf(fault.LineOf("api"), "api needs from in a fault: the instances or replicas whose calls it acts on")
		return
	}
	l.lintCallFilter(filter)
	l.forbid(filter.Position, "in a fault, which is chosen before there is an answer", "status", "foreign")
	l.forbid(fault.Position, "for the API server, which does not alter its replies", "merge")
	for _, sender := range filter.From {
		if instance := history.InstanceOf(sender); !slices.Contains(l.scenario.Proxied, instance) {
			l.scenario.Proxied = append(l.scenario.Proxied, instance)
		}
	}
	switch {
	case fault.Expire:
		l.forbid(fault.Position, "beside expire; give each effect a fault of its own",
			"status", "body", "delay", "drop", "hold", "holdReply", "loseReply", "headers")
	case reflect.ValueOf(fault.Effect).IsZero() && !fault.Has("merge") || fault.Has("expire"):
		l.file.Problemf(fault.Line, "no effect: give one of %s", strings.Join(apiEffects, ", "))
	default:
		l.reportEach(fault.Line, fault.Effect.Validate())
	}
	l.checkPossible(fault)
}

// checkPossible refuses what no API server does, since an operator could be blamed for not coping with it.
func (l *linter) checkPossible(fault *Fault) {
	verbs, status := fault.API.Verb, fault.Effect.Status
	isWrite := func(verb string) bool { return history.Call{Verb: verb}.IsWrite() }
	hasSelector := func(verb string) bool { return verb == "list" || verb == "watch" || verb == "deletecollection" }
	switch {
	case fault.Expire && len(verbs) > 0 && !slices.Contains(verbs, "watch"):
		l.file.Problemf(fault.API.LineOf("verb"), "only a watch can expire")
	case status >= http.StatusOK && status < http.StatusBadRequest:
		l.file.Problemf(fault.LineOf("status"), "status %d: the API server does not report success for a call that it did not carry out; use 400 or above", status)
	case status == http.StatusConflict && len(verbs) > 0 && !slices.ContainsFunc(verbs, isWrite):
		l.file.Problemf(fault.LineOf("status"), "status 409: only a write can conflict")
	case len(fault.API.Selector) > 0 && !slices.Contains(fault.API.Selector, "") && len(verbs) > 0 && !slices.ContainsFunc(verbs, hasSelector):
		l.file.Problemf(fault.API.LineOf("selector"), "only a list, a watch or a deletecollection has a selector")
	}
	for _, ref := range fault.API.Object {
		if len(fault.API.Kind) > 0 && !slices.Contains(fault.API.Kind, ref.Kind) {
			l.file.Problemf(fault.API.LineOf("object"), "%s is of none of those kinds, so no call could match it", ref)
		}
	}
}
