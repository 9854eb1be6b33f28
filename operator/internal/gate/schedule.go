package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

// rolloutPatience is how long a set gets to start another child once no host is in progress. It needs no hardware for that.
const rolloutPatience = 15 * time.Second

// slowestSurvey is the longest between two surveys while there is room for a host. Each lists whole kinds.
const slowestSurvey = 10 * time.Second

// schedule decides which host is begun when. A host that a rollout has not reached is passed over until it has.
type schedule struct {
	Options
	api     client.Client
	cluster *survey
	hosts   []string
	// open has the hosts that are still to be begun, or to be begun again, and active those in progress.
	open, active map[string]bool
	// heldWhenBegun names the rollouts that held each host back when it was last begun.
	heldWhenBegun map[string]string
	results       map[string]Result
	finished      chan Result
	failed        atomic.Bool
	printing      sync.Mutex
}

func newSchedule(api client.Client, cluster *survey, hosts []string, options Options) *schedule {
	s := &schedule{
		Options: options, api: api, cluster: cluster, hosts: hosts, open: map[string]bool{}, active: map[string]bool{},
		heldWhenBegun: map[string]string{}, results: map[string]Result{}, finished: make(chan Result),
	}
	for _, host := range hosts {
		s.open[host], s.results[host] = true, Result{Host: host, Outcome: NotStarted}
	}
	return s
}

func (s *schedule) run(ctx context.Context) []Result {
	mayBegin := func() bool {
		return ctx.Err() == nil && (!s.failed.Load() || s.KeepGoing || s.DryRun) && len(s.open) > 0
	}
	for lastEnd, pause := time.Now(), firstPoll; ; pause = min(pause*3/2, slowestSurvey) {
		if mayBegin() {
			s.beginAll(ctx)
		}
		if len(s.active) == 0 && (!mayBegin() || time.Since(lastEnd) > min(rolloutPatience, s.OperatorTimeout)) {
			return s.report()
		}
		var poll <-chan time.Time
		if mayBegin() && len(s.active) < s.MaxInProgress {
			poll = time.After(pause)
		}
		select {
		case result := <-s.finished:
			s.collect(result)
			lastEnd, pause = time.Now(), firstPoll
		case <-poll:
		}
		if mayBegin() && len(s.cluster.rollouts) > 0 && !s.DryRun {
			// If this fails, the hosts go by the last survey. Each reads its own objects anyway.
			if cluster, err := takeSurvey(ctx, s.api); err == nil {
				s.cluster = cluster
			}
		}
	}
}

// beginAll begins hosts in their order, while there is room. A party that is larger than the limit goes alone.
func (s *schedule) beginAll(ctx context.Context) {
	for _, host := range s.hosts {
		if !s.open[host] || s.active[host] || !s.isDue(host) {
			continue
		}
		members := s.partyOf(host)
		if len(s.active) > 0 && len(s.active)+len(members) > s.MaxInProgress ||
			slices.ContainsFunc(members, func(member string) bool { return s.active[member] }) {
			return
		}
		together := newParty(members)
		for _, member := range members {
			s.begin(ctx, member, members, together)
		}
	}
}

// isDue reports whether a host has all its children, or has work that it did not have when it was last begun.
func (s *schedule) isDue(host string) bool {
	held := s.heldBy(host)
	return held == "" || s.DryRun || held != s.heldWhenBegun[host] && s.cluster.hasWork(host)
}

func (s *schedule) heldBy(host string) string {
	var names []string
	for _, r := range s.cluster.heldBy(host) {
		names = append(names, r.String())
	}
	return strings.Join(names, " ")
}

// partyOf returns the hosts that must be begun together with one, itself included.
func (s *schedule) partyOf(host string) []string {
	siblings := s.cluster.hostsOf[s.cluster.bmcName(host)]
	update := s.cluster.holder(bmcVersion, host)
	if update == nil || update.isDone() {
		return []string{host}
	}
	return slices.DeleteFunc(slices.Clone(siblings), func(sibling string) bool { return !slices.Contains(s.hosts, sibling) })
}

func (s *schedule) begin(ctx context.Context, host string, members []string, together *party) {
	held, bmc := s.heldBy(host), s.cluster.bmcName(host)
	s.active[host], s.heldWhenBegun[host] = true, held
	if held == "" || s.DryRun {
		delete(s.open, host)
	}
	w := &work{Options: s.Options, failed: func() { s.failed.Store(true) }, party: together, heldBack: held != ""}
	w.objects = objects{api: s.api, name: host, bmc: bmc, self: s.Self}
	w.absent = slices.DeleteFunc(slices.Clone(s.cluster.hostsOf[bmc]), func(sibling string) bool { return slices.Contains(members, sibling) })
	w.say = func(text string) {
		s.printing.Lock()
		defer s.printing.Unlock()
		fmt.Fprintln(s.Progress, time.Now().Format(time.TimeOnly), plaintext.Line(host+": "+text))
	}
	go func() { s.finished <- w.run(ctx) }()
}

// collect adds a result to that of the host's earlier turns.
func (s *schedule) collect(result Result) {
	earlier := s.results[result.Host]
	result.Boots, result.Took = result.Boots+earlier.Boots, result.Took+earlier.Took
	if result.Outcome == Unchanged && earlier.Outcome != NotStarted {
		result.Outcome, result.Detail = earlier.Outcome, earlier.Detail
	}
	s.results[result.Host] = result
	delete(s.active, result.Host)
	if !result.Outcome.Succeeded() {
		delete(s.open, result.Host)
	}
}

// report says of each host that a rollout still holds back why it is not done.
func (s *schedule) report() []Result {
	var results []Result
	for _, host := range s.hosts {
		result, held := s.results[host], s.cluster.heldBy(host)
		switch {
		case s.DryRun && len(held) > 0 && result.Outcome == Unchanged:
			result.Outcome, result.Detail = WouldChange, ""
		case s.open[host] && result.Outcome != NotStarted:
			result.Outcome = Unfinished
		}
		if len(held) > 0 && (s.open[host] || s.DryRun) {
			result.Detail = strings.TrimPrefix(result.Detail+"; "+describeRollouts(held), "; ")
		}
		results = append(results, result)
	}
	return results
}
