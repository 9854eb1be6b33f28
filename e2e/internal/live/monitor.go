// Package live judges a lab while it runs, and serves what it finds as a page.
package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/internal/credential"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

const (
	// noticeTime is how old a breach must be. For a moment, a boot override looks like one until its request to switch on follows.
	noticeTime = 2 * time.Second
	// linesOfEach is how many of the last lines of each process the page gets.
	linesOfEach = 2000
)

// Monitor looks at a lab that takes no more steps. Its methods are for the lab's goroutine, but its page is for any.
type Monitor struct {
	lab      *lab.Lab
	scenario *scenario.Scenario
	seed     int64

	page    report.Live
	secrets credential.Finder
	window  window
	// shown is the last result, and told has the breaches that Look has returned.
	shown report.Result
	told  map[string]bool
}

// NewMonitor returns a monitor whose page is empty until the first look.
func NewMonitor(world *lab.Lab, s *scenario.Scenario, seed int64, limits Limits) *Monitor {
	return &Monitor{
		lab: world, scenario: s, seed: seed, window: window{Limits: limits},
		shown: report.Result{Name: s.Name, File: s.File, Seed: seed, Scenario: s},
	}
}

// Look judges the lab as it is now, with the output of its replicas, and brings the page up to date. It returns the new breaches.
// Evidence that cannot be read is shown on the page, and is no error, since the lab may recover.
func (m *Monitor) Look(ctx context.Context, output map[string]string) ([]check.Finding, error) {
	h, err := m.lab.Snapshot(ctx)
	if err != nil {
		return nil, m.showGap(err)
	}
	m.secrets.AddLab(h, m.lab.BMCs)
	h.Logs = m.lab.LogLines(linesOfEach)
	for i, process := range h.Processes {
		// The output of a replica covers its earlier processes, so it goes with the last.
		if !slices.ContainsFunc(h.Processes[i+1:], func(later history.Process) bool { return later.Sender == process.Sender }) {
			h.Processes[i].Output = output[process.Sender]
		}
	}

	result := m.judge(h)
	if err := m.page.Show(result); err != nil {
		return nil, err
	}
	m.shown = result
	if cutoff, isDue := m.window.advance(h, result.Violations); isDue {
		// The lab drops requests by the same test.
		m.page.Retire(slices.DeleteFunc(slices.Clone(result.Timeline), func(e report.Event) bool { return !e.Time.Before(cutoff) }))
		m.lab.Forget(cutoff)
	}
	return m.untold(result.Violations), nil
}

func (m *Monitor) judge(h *history.History) report.Result {
	findings := slices.DeleteFunc(check.Invariants(m.scenario, h), func(f check.Finding) bool { return f.At.After(h.Taken.Add(-noticeTime)) })
	result := report.Result{
		Name: m.scenario.Name, File: m.scenario.File, Seed: m.seed, Scenario: m.scenario,
		Violations: m.window.breaches(h, findings), Hosts: check.Hosts(m.scenario, h), Verdict: check.Pass,
	}
	for _, gap := range slices.Compact(slices.Sorted(slices.Values(h.Gaps))) {
		result.Doubts = append(result.Doubts, check.Finding{Rule: "gap", Message: gap})
	}
	switch {
	case len(result.Violations) > 0:
		result.Verdict = check.Fail
	case len(result.Doubts) > 0:
		result.Verdict = check.Inconclusive
	}
	result.Timeline = report.Timeline(h, result.Violations)
	result.Began = cmp.Or(m.shown.Began, startOf(h))
	result.Seconds = h.Taken.Sub(result.Began).Seconds()
	result.Redact(m.secrets.Redact)
	return result
}

func startOf(h *history.History) time.Time {
	if len(h.Processes) > 0 {
		return h.Processes[0].Life.From
	}
	return h.Taken
}

func (m *Monitor) showGap(cause error) error {
	result := m.shown
	result.Timeline = nil // some of it may have been retired, and would count twice
	result.Doubts = []check.Finding{{Rule: "gap", Message: m.secrets.Redact("the evidence cannot be read: " + cause.Error())}}
	if result.Verdict != check.Fail {
		result.Verdict = check.Inconclusive
	}
	return m.page.Show(result)
}

func (m *Monitor) untold(breaches []check.Finding) (news []check.Finding) {
	told := map[string]bool{}
	for _, breach := range breaches {
		key := identityOf(breach)
		if told[key] = true; !m.told[key] {
			news = append(news, breach)
		}
	}
	m.told = told
	return news
}

// identityOf stays the same while a message counts more and more requests.
func identityOf(breach check.Finding) string {
	if breach.At.IsZero() {
		return breach.Rule + breach.Message
	}
	return fmt.Sprint(breach.Rule, breach.At.UnixNano())
}
