package fault_test

import (
	"math"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim/clock"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

var drop = fault.Effect{Drop: true}

func arrival(bmc string, op journal.Op) *fault.Arrival {
	return &fault.Arrival{
		Entry:   journal.Entry{BMC: bmc, Op: op, System: -1},
		Machine: machine.New(machine.Config{Systems: []machine.SystemConfig{{}, {Power: machine.On}}, Clock: clock.Wall{}}),
	}
}

func setOf(g Gomega, seed int64, rules ...fault.Rule) *fault.Set {
	set := fault.NewSet(seed)
	for _, rule := range rules {
		g.Expect(set.Add(rule)).To(Succeed())
	}
	return set
}

// pattern shows, with an x, which of some reads are touched.
func pattern(set *fault.Set, bmc string, reads int) string {
	var shown strings.Builder
	for range reads {
		shown.WriteByte(".x"[len(set.Fire(arrival(bmc, journal.Read)))])
	}
	return shown.String()
}

func TestInvalidRules(t *testing.T) {
	for want, rule := range map[string]fault.Rule{
		"no effect":                            {},
		"more than one effect (status, hold)":  {Effect: fault.Effect{Status: 500, Hold: true}},
		"status 99 is not between 200 and 599": {Effect: fault.Effect{Status: 99}},
		"body needs a status":                  {Effect: fault.Effect{Drop: true, Body: "x"}},
		"delay -1s is negative":                {Effect: fault.Effect{Delay: -time.Second}},
		"merge cannot be written as JSON":      {Effect: fault.Effect{Merge: map[string]any{"a": math.NaN()}}},
		"a name is required":                   {Effect: drop},
		"cannot be negative":                   {Effect: drop, Skip: -1},
		"probability must be":                  {Effect: drop, Probability: math.NaN()},
		"matched on arrival":                   {Effect: drop, Request: journal.Filter{Statuses: []int{200}}},
		`unknown stage "bios"`:                 {Effect: drop, When: fault.Condition{Stage: "bios"}},
		"needs after":                          {Effect: drop, When: fault.Condition{Within: time.Second}},
		"a connection can only suffer":         {Effect: fault.Effect{Status: 500}, Request: journal.Filter{Ops: []journal.Op{journal.Connect}}},
	} {
		NewWithT(t).Expect(fault.NewSet(0).Add(rule)).To(MatchError(ContainSubstring(want)))
	}
	NewWithT(t).Expect(fault.Spec{Name: "a", Effect: drop, Probability: new(0.0)}.Rule()).Error().To(MatchError(ContainSubstring("never fire")))
}

func TestSkipAndTimesAreCountedPerBMC(t *testing.T) {
	g := NewWithT(t)
	set := setOf(g, 0, fault.Rule{Name: "a", Effect: drop, Skip: 1, Times: 2})

	g.Expect(pattern(set, "one", 5)).To(Equal(".xx.."))
	g.Expect(pattern(set, "two", 2)).To(Equal(".x"))
	g.Expect(set.Fired("a")).To(Equal(3))
	set.Rewind()
	g.Expect(pattern(set, "one", 2)).To(Equal(".x"))
}

func TestProbabilityFollowsTheSeedAlone(t *testing.T) {
	g, rule := NewWithT(t), fault.Rule{Name: "a", Effect: drop, Probability: 0.25}
	alone := pattern(setOf(g, 1, rule), "one", 400)

	busy := setOf(g, 1, rule)
	g.Expect(pattern(busy, "two", 400)).NotTo(Equal(alone))
	g.Expect(pattern(busy, "one", 400)).To(Equal(alone))
	g.Expect(pattern(setOf(g, 2, rule), "one", 400)).NotTo(Equal(alone))
	g.Expect(strings.Count(alone, "x")).To(BeNumerically("~", 100, 25))
}

func TestDelaysAddUpAndTheOldestOtherRuleWins(t *testing.T) {
	g := NewWithT(t)
	slow := fault.Effect{Delay: time.Second}
	set := setOf(g, 0, fault.Rule{Name: "first", Effect: drop}, fault.Rule{Name: "second", Effect: drop},
		fault.Rule{Name: "slow", Effect: slow}, fault.Rule{Name: "slower", Effect: slow})

	g.Expect(set.Fire(arrival("one", journal.Read))).To(HaveExactElements(HaveField("Name", "slow"), HaveField("Name", "slower"), HaveField("Name", "first")))
	g.Expect(set.Fired("second")).To(BeZero())
	g.Expect(set.Fire(arrival("one", journal.Connect))).To(BeEmpty(), "no rule names Connect")
}

func TestClear(t *testing.T) {
	g, rule := NewWithT(t), fault.Rule{Name: "a", Effect: drop}
	set := setOf(g, 0, rule)
	firing := set.Fire(arrival("one", journal.Read))[0]
	g.Expect(set.Add(rule)).To(MatchError(fault.ErrExists))

	g.Expect(set.Clear("a")).To(Succeed())

	g.Expect(firing.Cleared).To(BeClosed())
	g.Expect(pattern(set, "one", 1)).To(Equal("."))
	g.Expect(set.Clear("a")).To(MatchError(fault.ErrNotFound))
	g.Expect(set.Add(rule)).To(Succeed())
	g.Expect(pattern(set, "one", 1)).To(Equal("x"))
	g.Expect(set.Fired("a")).To(Equal(2))
}

func TestConditions(t *testing.T) {
	g, request := NewWithT(t), arrival("one", journal.Write)
	request.Entry.System = 1
	request.Body, _ = document.Decode([]byte(`{"n": 3, "on": true, "text": "3", "inner": {"a": "Pxe"}}`))
	fires := func(when fault.Condition) bool {
		return len(setOf(g, 0, fault.Rule{Name: "a", Effect: drop, When: when}).Fire(request)) > 0
	}
	body := func(name string, value any) fault.Condition {
		return fault.Condition{Body: map[string]any{name: value}}
	}

	for _, test := range []struct{ holds, fails fault.Condition }{
		{fault.Condition{Power: machine.On}, fault.Condition{Power: machine.Off}},
		{fault.Condition{After: machine.Started}, fault.Condition{Until: machine.Started}},
		{body("n", int64(3)), body("text", int64(3))},
		{body("on", true), body("on", "true")},
		{body("absent", nil), body("n", nil)},
		{body("inner", map[string]any{"a": []any{"Cd", "P*"}}), body("n", map[string]any{})},
	} {
		g.Expect(fires(test.holds)).To(BeTrue(), "%+v", test.holds)
		g.Expect(fires(test.fails)).To(BeFalse(), "%+v", test.fails)
	}
}

func TestARuleThatYieldsComesAfterAYoungerOne(t *testing.T) {
	g := NewWithT(t)
	set := setOf(g, 0, fault.Rule{Name: "patient", Effect: drop, Yields: true}, fault.Rule{Name: "young", Effect: drop, Times: 1})
	for _, want := range []string{"young", "patient"} {
		g.Expect(set.Fire(arrival("a", journal.Read))).To(ConsistOf(HaveField("Name", want)))
	}
}

func TestARuleClearsItselfAfterItsTime(t *testing.T) {
	g, timers := NewWithT(t), &clock.Manual{}
	set := fault.NewSetWithClock(0, timers)
	g.Expect(set.Add(fault.Rule{Name: "brief", Effect: fault.Effect{Hold: true}, For: time.Minute})).To(Succeed())
	timers.Advance(59 * time.Second)
	held := set.Fire(arrival("a", journal.Read))[0]
	g.Expect(held.Cleared).NotTo(BeClosed())

	timers.Advance(time.Second)
	g.Expect(held.Cleared).To(BeClosed())
	g.Expect(pattern(set, "a", 1)).To(Equal("."))
	g.Expect(set.Clear("brief")).To(Succeed(), "its author cannot know that it is over")

	set.Rewind()
	g.Expect(pattern(set, "a", 1)).To(Equal("x"))
	timers.Advance(time.Minute)
	g.Expect(pattern(set, "a", 1)).To(Equal("."))
}
