package lab

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
)

// mostNamed is how many BMCs or senders a fault's description names.
const mostNamed = 4

// faultLog has the times in which faults were in place, oldest first.
type faultLog []history.Fault

// open returns the entry of a fault that is in place, or nil.
func (log faultLog) open(name string) *history.Fault {
	if i := slices.IndexFunc(log, func(f history.Fault) bool { return f.Name == name && f.When.Until.IsZero() }); i >= 0 {
		return &log[i]
	}
	return nil
}

func (log *faultLog) begin(name, does string, bmcs []string, at time.Time) {
	log.end(name, at)
	*log = append(*log, history.Fault{Name: name, Does: does, BMCs: bmcs, When: history.Span{From: at}})
}

func (log faultLog) end(name string, at time.Time) {
	if f := log.open(name); f != nil {
		f.When.Until = at
	}
}

// update takes in what no step did: a fault that cleared itself, and what a user did through the control API.
func (log *faultLog) update(rules []fault.Report, h *history.History) {
	now := h.Taken
	for _, report := range rules {
		rule := report.Rule
		if report.Active && !report.Spent && log.open(rule.Name) == nil {
			log.begin(rule.Name, describeBMCFault(rule), rule.Request.BMCs, log.firstFiring(rule.Name, h))
		}
	}
	updated := map[string]bool{}
	for i := range slices.Backward(*log) {
		if f := &(*log)[i]; !updated[f.Name] {
			updated[f.Name] = true
			updateFault(f, rules, now)
		}
	}
}

// firstFiring dates a fault that a user has set since the last history: by the first request that it touched, if there is one.
func (log faultLog) firstFiring(name string, h *history.History) time.Time {
	var lastEnd time.Time
	for _, earlier := range log {
		if earlier.Name == name {
			lastEnd = earlier.When.Until
		}
	}
	for _, request := range h.Fleet.Requests {
		if request.Fault == name && request.Time.After(lastEnd) {
			return request.Time
		}
	}
	return h.Taken
}

// updateFault brings a fault's last entry up to date. On kind, each network's simulator reports its own copy of the rule.
func updateFault(f *history.Fault, rules []fault.Report, now time.Time) {
	active, fired, end := false, 0, now
	for _, report := range rules {
		if report.Rule.Name != f.Name {
			continue
		}
		active, fired = active || report.Active && !report.Spent, fired+report.Fired
		if expiry := f.When.From.Add(report.Rule.For); report.Rule.For > 0 && expiry.Before(now) {
			end = expiry
		}
	}
	f.Fired = max(f.Fired, fired)
	if !active && f.When.Until.IsZero() {
		f.When.Until = end
	}
}

func describeBMCFault(rule fault.Rule) string {
	filter := rule.Request
	var ops []string
	for _, op := range filter.Ops {
		ops = append(ops, string(op))
	}
	requests := strings.Join(slices.Concat(ops, filter.Methods, filter.Paths), " ")
	return fmt.Sprintf("%s: %s to %s", describeEffect(rule), cmp.Or(requests, "any request"), cmp.Or(plaintext.List(filter.BMCs, mostNamed), "any BMC"))
}

func describeAPIFault(rule fault.Rule, calls history.CallFilter, expires bool) string {
	what := slices.Clone(calls.Verbs)
	for _, resource := range calls.Resources {
		what = append(what, resource.Resource)
	}
	for _, object := range calls.Objects {
		what = append(what, object.Name)
	}
	effect := describeEffect(rule)
	if expires {
		effect = "expire"
	}
	return fmt.Sprintf("%s: %s from %s to the API server", effect, cmp.Or(strings.Join(what, " "), "any call"), plaintext.List(calls.Senders, mostNamed))
}

// describeEffect leaves out bodies and headers, which may hold a password.
func describeEffect(rule fault.Rule) string {
	e := rule.Effect
	var words []string
	for word, isSet := range map[string]bool{
		fmt.Sprint("status ", e.Status): e.Status != 0, "delay " + e.Delay.String(): e.Delay > 0, "drop": e.Drop,
		"hold": e.Hold, "holdReply": e.HoldReply, "loseReply": e.LoseReply, "merge": len(e.Merge) > 0,
		"headers": len(e.Headers) > 0, "truncate": e.Truncate, "then": e.Then != nil,
	} {
		if isSet {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	if rule.Times > 0 {
		words = append(words, fmt.Sprintf("%d time(s)", rule.Times))
	}
	return strings.Join(words, ", ")
}
