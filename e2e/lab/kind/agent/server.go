package agent

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"sync/atomic"

	"github.com/bmclab-dev/bmclab/e2e/lab/internal/scrape"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
)

// Interfaces are the network interfaces of the container that an agent runs in.
type Interfaces interface {
	// Take makes an address the container's own.
	Take(netip.Addr) error
	// Release gives up every address that was taken.
	Release() error
}

type server struct {
	interfaces Interfaces
	fleet      atomic.Pointer[fleet]
}

var errNoFleet = errors.New("no fleet has been started")

// Serve answers the lab until its input ends.
func Serve(input io.Reader, output io.Writer, interfaces Interfaces) error {
	s, mux := &server{interfaces: interfaces}, http.NewServeMux()
	StartFleet.handle(mux, s.startFleet)
	Observe.handle(mux, withFleet(s, (*fleet).observe))
	AwaitBoots.handle(mux, withFleet(s, (*fleet).awaitBoots))
	AddFault.handle(mux, withFleet(s, func(f *fleet, _ context.Context, rule fault.Rule) (Nothing, error) {
		return Nothing{}, f.simulator.Faults().Add(rule)
	}))
	HasPassword.handle(mux, withFleet(s, func(f *fleet, _ context.Context, login Login) (bool, error) {
		bmc := f.simulator.BMC(login.BMC)
		if bmc == nil {
			return false, redfishsim.ErrNotFound
		}
		return bmc.HasPassword(login.User, login.Password), nil
	}))
	Isolate.handle(mux, isolate)
	Probe.handle(mux, probe)
	NamePod.handle(mux, withFleet(s, s.namePod))
	Hold.handle(mux, s.hold)
	WriteFile.handle(mux, writeFile)
	Signal.handle(mux, signal)
	Post.handle(mux, post)
	Scrape.handle(mux, scrape.Fetch)
	diverted := &diversion{}
	Divert.handle(mux, diverted.divert)
	mux.Handle(tunnelPath, diverted)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if f := s.fleet.Load(); f != nil {
			f.control.ServeHTTP(w, r)
		} else {
			http.Error(w, errNoFleet.Error(), http.StatusServiceUnavailable)
		}
	})

	err := (&http.Server{Handler: mux, Protocols: onlyHTTP2()}).Serve(newSingleConn(input, output))
	if errors.Is(err, errEnded) {
		return s.stopFleet()
	}
	return err
}

func withFleet[Request, Reply any](s *server, answer func(*fleet, context.Context, Request) (Reply, error)) func(context.Context, Request) (Reply, error) {
	return func(ctx context.Context, request Request) (reply Reply, err error) {
		if f := s.fleet.Load(); f != nil {
			return answer(f, ctx, request)
		}
		return reply, errNoFleet
	}
}

func (s *server) stopFleet() error {
	if f := s.fleet.Swap(nil); f != nil {
		return f.simulator.Close()
	}
	return nil
}

func (s *server) startFleet(_ context.Context, plan FleetPlan) (StartedFleet, error) {
	if err := errors.Join(s.stopFleet(), s.interfaces.Release()); err != nil {
		return StartedFleet{}, err
	}
	for _, spec := range plan.Specs {
		address, err := netip.ParseAddrPort(spec.Addr)
		if err == nil {
			err = s.interfaces.Take(address.Addr())
		}
		if err != nil {
			return StartedFleet{}, err
		}
	}
	f, err := newFleet(plan)
	if err != nil {
		return StartedFleet{}, err
	}
	s.fleet.Store(f)
	started := StartedFleet{CertificatePEM: f.simulator.CertificatePEM()}
	for _, bmc := range f.simulator.BMCs() {
		started.BMCs = append(started.BMCs, Identity{Name: bmc.Name(), Username: bmc.Username(), MAC: bmc.MAC(), UUID: bmc.State().System(0).UUID})
	}
	return started, nil
}
