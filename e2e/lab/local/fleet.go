package local

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/lab/internal/journalcopy"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/control"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const journalTimeout = 10 * time.Second

// fleet is the simulator, in this process. Every BMC is on 127.0.0.1, so
// the networks are kept apart by who the sender is, and not by routes.
type fleet struct {
	simulator       *redfishsim.Fleet
	senders         *senders
	addresses, macs map[string]string
	faults          []string
	entries         journalcopy.Copy

	mu     sync.Mutex // guards states
	states []history.BMCState
}

func startFleet(plan lab.Plan, senders *senders) (*fleet, error) {
	var specs []redfishsim.Spec
	networks := map[string]string{}
	for _, entry := range plan.Scenario.Fleet {
		for _, spec := range plan.Specs(entry) {
			specs, networks[spec.Name] = append(specs, spec), entry.Network
		}
	}
	f := &fleet{senders: senders, addresses: map[string]string{}, macs: map[string]string{}}
	var err error
	f.simulator, err = redfishsim.Start(redfishsim.Options{
		Seed: plan.Seed, TimeScale: plan.Scenario.TimeScale,
		JournalLimit: -1, KeepCredentials: true, DetailedJournal: true,
		Identify: senders.identify, OnBoot: plan.OnBoot, OnChange: f.changed,
		Admit: func(sender, bmc string) bool {
			instance := plan.Scenario.Instance(history.InstanceOf(sender))
			return instance == nil || slices.Contains(instance.Networks, f.simulator.BMC(bmc).Network())
		},
	}, specs...)
	if err != nil {
		return nil, fmt.Errorf("starting the fleet: %w", err)
	}
	for _, bmc := range f.simulator.BMCs() {
		f.addresses[bmc.Name()], f.macs[bmc.Name()] = bmc.Addr().String(), bmc.MAC()
		bmc.Connect(networks[bmc.Name()])
		f.changed(bmc.Name(), bmc.State())
	}
	return f, nil
}

func (f *fleet) changed(bmc string, state redfishsim.State) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.states = append(f.states, history.BMCState{BMC: bmc, Time: time.Now(), State: state})
}

func (f *fleet) BMCs() map[string]scenario.BMCValues {
	values := map[string]scenario.BMCValues{}
	for _, bmc := range f.simulator.BMCs() {
		values[bmc.Name()] = scenario.BMCValues{
			IP: bmc.Addr().Addr().String(), Port: int(bmc.Addr().Port()), Scheme: "https",
			MAC: bmc.MAC(), UUID: bmc.State().System(0).UUID, Username: bmc.Username(), Password: bmc.Password(),
		}
	}
	return values
}

func (f *fleet) Host(name string, action *scenario.HostAction) error {
	bmc := f.simulator.BMC(name)
	switch action.Do {
	case scenario.DoPowerOn:
		return bmc.PowerOn(action.System)
	case scenario.DoPowerOff:
		return bmc.PowerOff(action.System)
	case scenario.DoReboot:
		return bmc.Reboot(action.System)
	default:
		return bmc.SetBIOS(action.System, action.BIOS)
	}
}

func (f *fleet) IsOn(bmc string, system int) bool {
	return f.simulator.BMC(bmc).State().Systems[system].Power == machine.On
}

func (f *fleet) AddFault(rule fault.Rule) error {
	f.faults = append(f.faults, rule.Name)
	return f.simulator.Faults().Add(rule)
}

func (f *fleet) ClearFault(name string) error { return f.simulator.Faults().Clear(name) }

func (f *fleet) Controls() map[string]http.Handler {
	return map[string]http.Handler{"": control.NewHandler(f.simulator, control.Options{})}
}

func (f *fleet) Forget(before time.Time) {
	f.simulator.Journal().DropBefore(before)
	f.entries.Forget(before)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.states = history.ForgetStates(f.states, before)
}

func (f *fleet) Observe(ctx context.Context, allGone bool) (history.Fleet, []string, error) {
	catchUp := f.simulator.Sync
	if allGone {
		catchUp = f.simulator.Drain
	}
	bounded, cancel := context.WithTimeout(ctx, journalTimeout)
	defer cancel()
	var gaps []string
	if err := catchUp(bounded); err != nil {
		gaps = append(gaps, fmt.Sprintf("the simulator's journal did not catch up within %s", journalTimeout))
	}

	f.entries.Update(f.simulator.Journal().Select(journal.Filter{}, f.entries.After()))
	evidence := history.Fleet{Addresses: f.addresses, MACs: f.macs, Requests: f.entries.Entries(), Fired: map[string]int{}}
	evidence.Credentials, evidence.Rules = f.simulator.Credentials(), f.simulator.Faults().Reports()
	if allGone {
		evidence.ProfileFired = f.simulator.ProfileFirings()
		evidence.HasPassword = func(bmc, user, password string) bool { return f.simulator.BMC(bmc).HasPassword(user, password) }
	}
	for _, name := range f.faults {
		evidence.Fired[name] = f.simulator.Faults().Fired(name)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	evidence.States = slices.Clip(f.states)
	return evidence, gaps, cmp.Or(ctx.Err(), f.senders.err())
}
