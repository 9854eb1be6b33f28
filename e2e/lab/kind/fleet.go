package kind

import (
	"context"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/control"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// fleet makes one [lab.Fleet] of the simulators in the containers.
type fleet struct {
	// ctx is the site's, for the methods that are given none.
	ctx context.Context
	// sources are the networks' simulators, which are also in networks, and the workers' decoys.
	sources, networks []*source

	// These are by BMC.
	home            map[string]*source
	values          map[string]scenario.BMCValues
	addresses, macs map[string]string

	states      []history.BMCState
	credentials []redfishsim.Credential
}

func newFleet(ctx context.Context, sources []*source) *fleet {
	return &fleet{
		ctx: ctx, sources: sources, networks: slices.DeleteFunc(slices.Clone(sources), func(s *source) bool { return s.plan.Decoys }),
		home: map[string]*source{}, values: map[string]scenario.BMCValues{}, addresses: map[string]string{}, macs: map[string]string{},
	}
}

// start returns the certificates to trust. The decoys' are among them, so that a leak gets as far as its first request.
func (f *fleet) start(ctx context.Context, booted func(redfishsim.Boot)) (authorities []byte, err error) {
	err = sideBySide(f.sources, func(s *source) error {
		plan, err := packCaptures(s.plan)
		if err == nil {
			s.started, err = call(ctx, s.agent, agent.StartFleet, plan)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, s := range f.sources {
		authorities = append(authorities, s.started.CertificatePEM...)
	}
	for _, s := range f.networks {
		for i, bmc := range s.started.BMCs {
			spec := s.plan.Specs[i]
			address := netip.MustParseAddrPort(spec.Addr)
			f.home[bmc.Name], f.addresses[bmc.Name], f.macs[bmc.Name] = s, spec.Addr, bmc.MAC
			f.values[bmc.Name] = scenario.BMCValues{
				IP: address.Addr().String(), Port: int(address.Port()), Scheme: "https",
				MAC: bmc.MAC, UUID: bmc.UUID, Username: bmc.Username, Password: spec.Password,
			}
		}
		go s.followBoots(f.ctx, booted)
	}
	return authorities, nil
}

func (f *fleet) BMCs() map[string]scenario.BMCValues { return f.values }

func (s *source) control() *control.Client {
	return &control.Client{URL: agent.URL, HTTP: s.agent.client}
}

func (f *fleet) Host(bmc string, action *scenario.HostAction) error {
	_, err := f.home[bmc].control().ChangeHost(f.ctx, bmc, action.System, control.HostChange{Do: control.HostAction(action.Do), BIOS: action.BIOS})
	return err
}

func (f *fleet) IsOn(bmc string, system int) bool {
	state, err := f.home[bmc].control().State(f.ctx, bmc)
	return err == nil && state.Systems[system].Power == machine.On
}

func (f *fleet) AddFault(rule fault.Rule) error {
	return sideBySide(f.networks, func(s *source) error { return tell(f.ctx, s.agent, agent.AddFault, rule) })
}

func (f *fleet) ClearFault(name string) error {
	return sideBySide(f.networks, func(s *source) error { return s.control().ClearFault(f.ctx, name) })
}

func (f *fleet) Controls() map[string]http.Handler {
	controls := map[string]http.Handler{}
	for _, s := range f.networks {
		controls[s.network] = &httputil.ReverseProxy{
			Transport: s.agent.client.Transport,
			Rewrite: func(r *httputil.ProxyRequest) {
				r.SetURL(&url.URL{Scheme: "http", Host: "localhost"})
				r.Out.Host = r.In.Host // the API judges its callers by it
			},
			// The default would log each journal that someone stops following.
			ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
				http.Error(w, err.Error(), http.StatusBadGateway)
			},
		}
	}
	return controls
}

func (f *fleet) Forget(before time.Time) {
	for _, s := range f.sources {
		s.forget(before)
	}
	f.states = history.ForgetStates(f.states, before)
}

func (f *fleet) Observe(ctx context.Context, allGone bool) (history.Fleet, []string, error) {
	if err := sideBySide(f.sources, func(s *source) error { return s.observe(ctx, allGone) }); err != nil {
		return history.Fleet{}, nil, err
	}
	evidence := history.Fleet{Addresses: f.addresses, MACs: f.macs, Requests: mergeJournals(f.sources), Fired: map[string]int{}}
	var gaps []string
	known := len(f.states)
	for _, s := range f.sources {
		if s.latest.Gap != "" {
			gaps = append(gaps, s.latest.Gap)
		}
		f.credentials = append(f.credentials, s.latest.Credentials...)
		evidence.Rules = append(evidence.Rules, s.latest.Rules...)
		for name, count := range s.latest.Fired {
			evidence.Fired[name] += count
		}
		for _, change := range s.latest.States {
			f.states = append(f.states, history.BMCState{BMC: change.BMC, Time: change.Time, State: change.State})
		}
	}
	// Only the news is sorted, because marks count states.
	slices.SortStableFunc(f.states[known:], func(a, b history.BMCState) int { return a.Time.Compare(b.Time) })
	evidence.States, evidence.Credentials = slices.Clip(f.states), slices.Clip(f.credentials)
	if allGone {
		evidence.ProfileFired = map[string]map[string]int{}
		for _, s := range f.networks {
			maps.Copy(evidence.ProfileFired, s.latest.ProfileFired)
		}
		evidence.HasPassword = func(bmc, user, password string) bool {
			has, err := call(f.ctx, f.home[bmc].agent, agent.HasPassword, agent.Login{BMC: bmc, User: user, Password: password})
			return err == nil && has
		}
	}
	return evidence, gaps, nil
}
