package explore

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/internal/invariant"
	"github.com/bmclab-dev/bmclab/e2e/report"
)

// failure is one thing that went wrong in a run.
type failure struct {
	rule, message string
	// signature is the rule and the message, without what differs from run to run. Failures that share it are taken for one bug.
	signature string
	// at is when an invariant was broken, if it has a moment.
	at time.Time
	// isHarm means that the rule is an invariant which holds for any operator.
	isHarm bool
}

// particulars are the parts of a message that name or count, each with what stands in for it.
var particulars = []struct {
	pattern *regexp.Regexp
	stand   string
}{
	{regexp.MustCompile(`(?s)(with the reason \w+).*`), "$1"},
	{regexp.MustCompile(`(?s) with status .*?(\n *panic:[^\n]*).*| with status .*`), "$1"},
	{regexp.MustCompile(`(?s) \(the last: .*`), ""},
	{regexp.MustCompile(`^instance \S+ .*? BMC \S+ at [\d:.]+[^;]*; `), ""},
	{regexp.MustCompile(` \([^()]*\)`), ""},
	{regexp.MustCompile(`\b([A-Z]\w+|[a-z]+s)/[\w./-]*\w`), "$1"},
	{regexp.MustCompile(`\b(instance|(?:on|to|of) BMC) [\w.-]+`), "$1"},
	{regexp.MustCompile(` ?(at [\d:.]+|"[^"]*"|0x[\da-f]+|\b\d+\b)`), ""},
}

func newFailure(rule, message string) failure {
	general := message
	for _, particular := range particulars {
		general = particular.pattern.ReplaceAllString(general, particular.stand)
	}
	return failure{rule: rule, message: message, signature: rule + ": " + strings.Join(strings.Fields(general), " ")}
}

func failuresFrom(findings []check.Finding) (failures []failure) {
	for _, finding := range findings {
		failures = append(failures, newFailure(finding.Rule, finding.Message))
	}
	return failures
}

var checkTitle = regexp.MustCompile(`^` + checkPrefix + `([a-z-]+)-\d+: .*?(?:op: \[?(\w+)|\b([A-Z]\w+)/)`)

// failuresOf returns a result's broken invariants, and the check that it failed.
func failuresOf(result report.Result) []failure {
	failures := failuresFrom(result.Violations)
	for i, violation := range result.Violations {
		failures[i].at, failures[i].isHarm = violation.At, !slices.Contains(invariant.Optional, violation.Rule)
	}
	for _, step := range result.Steps {
		if match := checkTitle.FindStringSubmatch(step.Title); match != nil && step.Verdict == check.Fail {
			failures = append(failures, failure{rule: match[1], message: step.Message, signature: match[1] + ": " + match[2] + match[3]})
		}
	}
	return failures
}

// find returns the failure with a signature.
func find(failures []failure, signature string) (failure, bool) {
	for _, f := range failures {
		if f.signature == signature {
			return f, true
		}
	}
	return failure{}, false
}

// signatures is a set of those of failures. It is safe for concurrent use.
type signatures struct{ set sync.Map }

func (s *signatures) add(f failure) { s.set.Store(f.signature, true) }

func (s *signatures) lacks(f failure) bool {
	_, known := s.set.Load(f.signature)
	return !known
}
