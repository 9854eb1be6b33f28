package fault

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/bmclab-dev/bmclab/redfishsim/clock"
)

// The errors of [Set.Add] and [Set.Clear], apart from an invalid rule.
var (
	ErrExists   = errors.New("a fault of that name is in place")
	ErrNotFound = errors.New("no fault of that name is in place")
)

// Set is the rules in force. It is safe for concurrent use.
type Set struct {
	seed  int64
	clock clock.Clock

	mu    sync.Mutex // guards rules and their counts
	rules []*placed  // oldest first, but see Yields; a cleared rule stays until its name is used again
}

type placed struct {
	Rule
	active  bool
	cleared chan struct{}
	fired   int
	perBMC  map[string]tally
	// stopTimer is set for a rule that clears itself.
	stopTimer func()
}

type tally struct{ matched, fired int }

// Report is a rule and how often it has fired.
type Report struct {
	Rule   Rule
	Fired  int
	Active bool
	// Spent means that it has fired its Times on every BMC that it names, or on the one server of [Set.FireAt].
	Spent bool
}

// Firing is one rule taking hold of one request.
type Firing struct {
	Name   string
	Effect Effect
	// Cleared is closed when the rule is cleared.
	Cleared <-chan struct{}
}

// NewSet returns an empty set whose probabilities are drawn from seed.
func NewSet(seed int64) *Set { return NewSetWithClock(seed, nil) }

// NewSetWithClock is [NewSet] with the clock that ends the rules that have a For. Nil means real time.
func NewSetWithClock(seed int64, timers clock.Clock) *Set { return &Set{seed: seed, clock: timers} }

// SetOf returns a set with the rules that specs describe.
func SetOf(seed int64, specs []Spec) (*Set, error) {
	set := NewSet(seed)
	for _, spec := range specs {
		if err := set.AddSpec(spec); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// AddSpec is [Set.Add] for a rule in its written form.
func (s *Set) AddSpec(spec Spec) error {
	rule, err := spec.Rule()
	if err != nil {
		return err
	}
	return s.Add(rule)
}

// Add puts a rule in place. The name of a cleared rule may be used again, and
// its count of firings then goes on.
func (s *Set) Add(rule Rule) error { return s.AddAll(rule) }

// AddAll is [Set.Add] for several rules: all of them or, with an error, none.
func (s *Set) AddAll(rules ...Rule) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	named := map[string]bool{}
	for _, rule := range rules {
		if err := rule.Validate(); err != nil {
			return err
		}
		if i := s.index(rule.Name); named[rule.Name] || i >= 0 && s.rules[i].active {
			return fmt.Errorf("fault %q: %w", rule.Name, ErrExists)
		}
		named[rule.Name] = true
	}
	for _, rule := range rules {
		added := s.activate(rule)
		if i := s.index(rule.Name); i >= 0 {
			added.fired = s.rules[i].fired
			s.rules = slices.Delete(s.rules, i, i+1)
		}
		place := slices.IndexFunc(s.rules, func(other *placed) bool { return other.Yields })
		if place < 0 || rule.Yields {
			place = len(s.rules)
		}
		s.rules = slices.Insert(s.rules, place, added)
	}
	return nil
}

// activate starts a rule's life. The caller holds s.mu.
func (s *Set) activate(rule Rule) *placed {
	p := &placed{Rule: rule, active: true, cleared: make(chan struct{}), perBMC: map[string]tally{}}
	if rule.For > 0 {
		p.stopTimer = cmp.Or[clock.Clock](s.clock, clock.Wall{}).AfterFunc(rule.For, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			p.clear()
		})
	}
	return p
}

// Clear takes a rule away. What it holds goes on, even if the sender has died.
// A rule with a For may have cleared itself already: the caller cannot know.
func (s *Set) Clear(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := s.index(name)
	if i < 0 || !s.rules[i].active && s.rules[i].For == 0 {
		return fmt.Errorf("fault %q: %w", name, ErrNotFound)
	}
	s.rules[i].clear()
	return nil
}

// Reset clears every rule and forgets that it was there.
func (s *Set) Reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, rule := range s.rules {
		rule.clear()
	}
	s.rules = nil
}

// Rewind makes every rule count from the start again, its For included.
func (s *Set) Rewind() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, rule := range s.rules {
		rule.fired = 0
		clear(rule.perBMC)
		if rule.For > 0 {
			rule.clear()
			s.rules[i] = s.activate(rule.Rule)
		}
	}
}

// Fired returns how often a rule has fired, also after it has been cleared.
func (s *Set) Fired(name string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.index(name); i >= 0 {
		return s.rules[i].fired
	}
	return 0
}

// Reports describes every rule, cleared ones included, oldest first.
func (s *Set) Reports() []Report {
	s.mu.Lock()
	defer s.mu.Unlock()
	reports := make([]Report, len(s.rules))
	for i, rule := range s.rules {
		reports[i] = Report{Rule: rule.Rule, Fired: rule.fired, Active: rule.active, Spent: rule.isSpent()}
	}
	return reports
}

// Fire returns the rules that take hold of an arrival, in the order in which to
// apply them: every one that [Effect.Stacks], then the oldest of another kind.
func (s *Set) Fire(a *Arrival) []Firing {
	return s.FireAt(a.Entry.BMC, func(rule *Rule) bool { return rule.matches(a) })
}

// FireAt is [Set.Fire] for a server that is no BMC, where the caller knows which rules match.
// Skip and Times are counted per server. matches must not change the rule, or call into the set.
func (s *Set) FireAt(server string, matches func(*Rule) bool) []Firing {
	s.mu.Lock()
	defer s.mu.Unlock()
	var stacked, other []Firing
	for _, rule := range s.rules {
		stacks := rule.Effect.Stacks()
		if !rule.active || !stacks && other != nil || !matches(&rule.Rule) || !rule.fire(s.seed, server) {
			continue
		}
		firing := Firing{Name: rule.Name, Effect: rule.Effect, Cleared: rule.cleared}
		if stacks {
			stacked = append(stacked, firing)
		} else {
			other = []Firing{firing}
		}
	}
	return append(stacked, other...)
}

func (s *Set) index(name string) int {
	return slices.IndexFunc(s.rules, func(rule *placed) bool { return rule.Name == name })
}

func (p *placed) isSpent() bool {
	servers := p.Request.BMCs
	if len(servers) == 0 {
		servers = []string{""} // no BMC has this name, so a rule for all of them is never spent
	}
	return p.Times > 0 && !slices.ContainsFunc(servers, func(server string) bool { return p.perBMC[server].fired < p.Times })
}

func (p *placed) clear() {
	if p.active {
		p.active = false
		close(p.cleared)
	}
	if p.stopTimer != nil {
		p.stopTimer()
	}
}

// fire counts a match and reports whether the rule acts on it.
func (p *placed) fire(seed int64, bmc string) bool {
	count := p.perBMC[bmc]
	count.matched++
	fires := count.matched > p.Skip && (p.Times == 0 || count.fired < p.Times) &&
		(p.Probability == 0 || draw(seed, p.Name, bmc, count.matched) < p.Probability)
	if fires {
		count.fired++
		p.fired++
	}
	p.perBMC[bmc] = count
	return fires
}

// draw returns a number in [0, 1) that depends on nothing but its arguments, so
// that traffic to other BMCs cannot shift the outcome.
func draw(seed int64, rule, bmc string, match int) float64 {
	source := rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %q %q %d", seed, rule, bmc, match)))
	return rand.New(source).Float64()
}
