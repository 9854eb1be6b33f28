package journal_test

import (
	"iter"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func seqs(entries []journal.Entry) (numbers []int) {
	for _, entry := range entries {
		numbers = append(numbers, int(entry.Seq))
	}
	return numbers
}

func TestWriteCoversWhatChangesMoreThanASession(t *testing.T) {
	var others []journal.Op
	for _, op := range journal.Ops() {
		if !op.Is(journal.Write) {
			others = append(others, op)
		}
	}
	g := NewWithT(t)
	g.Expect(others).To(ConsistOf(journal.Connect, journal.Read, journal.Login, journal.Logout))
	g.Expect(journal.Write.Is(journal.Power)).To(BeFalse())
}

func TestFilter(t *testing.T) {
	entry := journal.Entry{Sender: "prod/1", BMC: "a", Op: journal.Power, Method: "POST", Path: "/v1/Systems/1/", Status: 204, Applied: true}
	for _, test := range []struct{ matching, other journal.Filter }{
		{journal.Filter{Senders: []string{"x", "prod"}}, journal.Filter{Senders: []string{"pro", "prod/"}}},
		{journal.Filter{Senders: []string{"prod/1"}}, journal.Filter{Senders: []string{"prod/1"}, BMCs: []string{"b"}}},
		{journal.Filter{Ops: []journal.Op{journal.Write}}, journal.Filter{Ops: []journal.Op{journal.Read}}},
		{journal.Filter{Methods: []string{"post"}}, journal.Filter{Methods: []string{"GET"}}},
		{journal.Filter{Paths: []string{"/v1/Systems/1"}}, journal.Filter{Paths: []string{"/v1/Systems", "/v1/systems/1"}}},
		{journal.Filter{Paths: []string{"*/S*s/*"}}, journal.Filter{Paths: []string{"*/Systems", "/v1/Systems/1*1", "/v1/Systems/?"}}},
		{journal.Filter{Statuses: []int{200, 204}}, journal.Filter{Statuses: []int{0}}},
		{journal.Filter{Applied: new(true)}, journal.Filter{Applied: new(false)}},
	} {
		g := NewWithT(t)
		g.Expect(test.matching.Matches(entry)).To(BeTrue(), "%+v", test.matching)
		g.Expect(test.other.Matches(entry)).To(BeFalse(), "%+v", test.other)
	}
}

func TestABoundedJournalSaysWhatItDropped(t *testing.T) {
	g, j := NewWithT(t), journal.New(2)

	first := j.Add(journal.Entry{})
	j.Add(journal.Entry{})
	third := j.Add(journal.Entry{})
	first.Status, third.Status = 500, 200
	j.Amend(first)
	j.Amend(third)

	g.Expect(j.Entries()).To(HaveExactElements(HaveField("Status", 0), Equal(third)))
	g.Expect(j.Dropped()).To(BeEquivalentTo(1))
	g.Expect(seqs(j.Select(journal.Filter{}, 2))).To(HaveExactElements(3))
	j.Clear()
	g.Expect(j.Dropped()).To(BeZero())
	g.Expect(j.Add(journal.Entry{}).Seq).To(BeEquivalentTo(4))
}

func TestLargeBodiesCountTowardsTheBound(t *testing.T) {
	g, bounded, unbounded := NewWithT(t), journal.New(0), journal.New(-1)
	large := journal.Entry{Body: strings.Repeat("x", 1<<20)}

	for range 70 {
		bounded.Add(large)
		unbounded.Add(large)
	}

	g.Expect(bounded.Dropped()).To(BeEquivalentTo(6))
	g.Expect(unbounded.Dropped()).To(BeZero())
}

func TestChangedSignalsEntriesAndOutcomes(t *testing.T) {
	g, j := NewWithT(t), journal.New(0)

	changed := j.Changed()
	entry := j.Add(journal.Entry{})
	g.Expect(changed).To(BeClosed())

	changed = j.Changed()
	g.Expect(changed).NotTo(BeClosed())
	j.Amend(entry)
	g.Expect(changed).To(BeClosed())
}

func TestFollow(t *testing.T) {
	g, j := NewWithT(t), journal.New(3)
	next, stop := iter.Pull2(j.Follow(t.Context(), journal.Filter{Ops: []journal.Op{journal.Read}}, 0))
	defer stop()
	expect := func(want journal.Entry, wantMissed uint64) {
		t.Helper()
		entry, missed, _ := next()
		g.Expect(entry).To(Equal(want))
		g.Expect(missed).To(Equal(wantMissed))
	}
	done := journal.Entry{Op: journal.Read, Done: true}

	held := j.Add(journal.Entry{Op: journal.Read})
	j.Add(journal.Entry{Op: journal.Connect, Done: true})
	expect(j.Add(done), 0)
	held.Fault = "hold"
	j.Amend(held)
	expect(held, 0)
	held.Done = true
	j.Amend(held)
	expect(held, 0)

	for range 5 {
		j.Add(done)
	}
	expect(journal.Entry{}, 2)
	expect(j.Entries()[0], 0)
}
