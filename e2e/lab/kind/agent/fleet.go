package agent

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/control"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

const journalTimeout = 10 * time.Second

// fleet is a simulator, with the record that the lab fetches.
type fleet struct {
	simulator *redfishsim.Fleet
	control   http.Handler

	mu      sync.Mutex // guards the fields below
	senders map[netip.Addr]string
	states  []StateChange
	// forgotten counts the states that were dropped from the front.
	forgotten int
	boots     []redfishsim.Boot
	booted    chan struct{}
}

func newFleet(plan FleetPlan) (_ *fleet, err error) {
	f := &fleet{senders: map[netip.Addr]string{}, booted: make(chan struct{})}
	maps.Copy(f.senders, plan.Senders)
	// The simulator keeps a capture in memory.
	dir, err := os.MkdirTemp("", "captures")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	specs, err := unpackedSpecs(plan, dir)
	if err != nil {
		return nil, err
	}
	f.simulator, err = redfishsim.Start(redfishsim.Options{
		Seed: plan.Seed, TimeScale: plan.TimeScale, JournalLimit: -1, KeepCredentials: true, DetailedJournal: true,
		OnBoot: f.hostBooted, OnChange: f.changed,
		Identify: func(_, remote netip.AddrPort) string { return cmp.Or(f.sender(remote.Addr()), plan.Otherwise) },
		Admit:    func(string, string) bool { return !plan.Decoys },
	}, specs...)
	if err != nil {
		return nil, err
	}
	f.control = control.NewHandler(f.simulator, control.Options{})
	for _, bmc := range f.simulator.BMCs() {
		if bmc.Connect(plan.Networks[bmc.Name()]); !plan.Decoys {
			f.changed(bmc.Name(), bmc.State())
		}
	}
	return f, nil
}

func (f *fleet) sender(source netip.Addr) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.senders[source]
}

func (f *fleet) name(source netip.Addr, sender string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.senders[source] = sender
}

func (f *fleet) changed(bmc string, state redfishsim.State) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.states = append(f.states, StateChange{BMC: bmc, Time: time.Now(), State: state})
}

func (f *fleet) hostBooted(boot redfishsim.Boot) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.boots = append(f.boots, boot)
	close(f.booted)
	f.booted = make(chan struct{})
}

func (f *fleet) awaitBoots(ctx context.Context, known int) ([]redfishsim.Boot, error) {
	for {
		f.mu.Lock()
		boots, booted := f.boots, f.booted
		f.mu.Unlock()
		if len(boots) > known {
			return boots[known:], nil
		}
		select {
		case <-booted:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (f *fleet) observe(ctx context.Context, cursor Cursor) (Observation, error) {
	ctx, cancel := context.WithTimeout(ctx, journalTimeout)
	defer cancel()
	seen := Observation{Fired: map[string]int{}}
	err := f.simulator.Sync(ctx)
	if err == nil && cursor.AllGone {
		err = f.simulator.Drain(ctx)
	}
	if err != nil {
		seen.Gap = fmt.Sprintf("a simulator's journal did not catch up within %s: %s", journalTimeout, err)
	}
	seen.Entries = f.simulator.Journal().Select(journal.Filter{}, uint64(cursor.Entries))
	seen.Credentials = f.simulator.Credentials()[cursor.Credentials:]
	if cursor.AllGone {
		seen.ProfileFired = f.simulator.ProfileFirings()
	}
	seen.Rules = f.simulator.Faults().Reports()
	for _, report := range seen.Rules {
		seen.Fired[report.Rule.Name] = report.Fired
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	seen.States = slices.Clone(f.states[cursor.States-f.forgotten:])
	if !cursor.Forget.IsZero() {
		f.simulator.Journal().DropBefore(cursor.Forget)
		f.states, f.forgotten = slices.Clone(seen.States), cursor.States
	}
	return seen, nil
}
