package redfishsim

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/tcp"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// The errors of [Fleet.Add] and [Fleet.Remove], apart from an invalid spec.
var (
	ErrClosed   = errors.New("the fleet is closed")
	ErrExists   = errors.New("a BMC of that name exists")
	ErrNotFound = errors.New("there is no BMC of that name")
)

// Fleet is a set of running BMCs. It is safe for concurrent use.
type Fleet struct {
	options     Options
	journal     *journal.Journal
	faults      *fault.Set
	credentials credentialLog
	tls         *tls.Config // nil for plain HTTP
	client      *http.Client
	events      *http.Client

	// One server speaks HTTP for all BMCs, on the connections that they admit.
	server   *http.Server
	admitted *tcp.Relay
	conns    connections

	// ctx ends when the fleet closes, and work counts what Close waits for.
	ctx    context.Context
	cancel context.CancelFunc
	work   sync.WaitGroup

	mu      sync.RWMutex // guards the fields below
	catalog catalog
	bmcs    []*BMC
	byName  map[string]*BMC
}

// Start returns a fleet in which every BMC is already listening.
func Start(opts Options, specs ...Spec) (*Fleet, error) {
	opts, err := opts.withDefaults()
	if err != nil {
		return nil, err
	}
	f := &Fleet{
		options: opts, journal: journal.New(opts.JournalLimit), faults: fault.NewSetWithClock(opts.Seed, opts.Clock),
		catalog: catalog{logger: opts.Logger},
		events:  loopbackAnd(opts.EventNetworks).client(), admitted: tcp.NewRelay(), byName: map[string]*BMC{},
	}
	if f.tls, f.client, err = setUpTLS(opts, specs); err != nil {
		return nil, err
	}
	f.ctx, f.cancel = context.WithCancel(context.Background())
	f.server = f.newServer()
	f.work.Go(func() { _ = f.server.Serve(f.admitted) }) // It ends only when the relay is closed.
	if _, err := f.Add(specs...); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Add starts more BMCs: all of them or, with an error, none.
func (f *Fleet) Add(specs ...Spec) ([]*BMC, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ctx.Err() != nil {
		return nil, ErrClosed
	}
	if err := checkFileLimit(len(f.bmcs) + len(specs)); err != nil {
		return nil, err
	}
	added := make([]*BMC, 0, len(specs))
	for _, spec := range specs {
		b, err := f.newBMC(spec)
		if err != nil {
			for _, b := range added {
				delete(f.byName, b.name)
				err = errors.Join(err, b.stop())
			}
			return nil, fmt.Errorf("BMC %q: %w", spec.Name, err)
		}
		added = append(added, b)
		f.byName[b.name] = b
	}
	for _, b := range added {
		f.work.Go(func() { b.listener.Serve(b.accept) })
	}
	f.bmcs = append(f.bmcs, added...)
	return added, nil
}

// Remove stops a BMC and resets its connections. Its journal entries stay.
func (f *Fleet) Remove(name string) error {
	f.mu.Lock()
	b := f.byName[name]
	delete(f.byName, name)
	f.bmcs = slices.DeleteFunc(f.bmcs, func(other *BMC) bool { return other == b })
	f.mu.Unlock()
	if b == nil {
		return fmt.Errorf("BMC %q: %w", name, ErrNotFound)
	}
	return b.stop()
}

// Reset clears the faults and the journal, and puts every BMC back as it was
// when it started. Requests that faults hold are dropped.
func (f *Fleet) Reset() {
	f.conns.abortParked() // Or clearing the faults would carry their requests out.
	f.faults.Reset()
	for _, b := range f.BMCs() {
		b.restore()
	}
	f.journal.Clear()
}

// Close stops every BMC. Requests that faults hold are dropped without being
// carried out, and no goroutine is left. The journal stays readable.
func (f *Fleet) Close() error {
	f.mu.Lock()
	f.cancel()
	bmcs := slices.Clone(f.bmcs)
	f.mu.Unlock()
	var problems []error
	for _, b := range bmcs {
		problems = append(problems, b.stop())
	}
	problems = append(problems, f.admitted.Close())
	f.work.Wait()
	f.client.CloseIdleConnections()
	return errors.Join(problems...)
}

// BMC returns the BMC with that name, or nil.
func (f *Fleet) BMC(name string) *BMC {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.byName[name]
}

// BMCs returns every BMC, in the order in which they were added.
func (f *Fleet) BMCs() []*BMC {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return slices.Clone(f.bmcs)
}

// Journal returns the record of every connection and request.
func (f *Fleet) Journal() *journal.Journal { return f.journal }

// Faults returns the faults in force.
func (f *Fleet) Faults() *fault.Set { return f.faults }

// Client returns an HTTP client that trusts the fleet's certificate.
func (f *Fleet) Client() *http.Client { return f.client }

// spareFiles is the least that must be left for connections and everything else.
const spareFiles = 128

func checkFileLimit(bmcs int) error {
	limit, err := tcp.FileLimit()
	if err != nil {
		return err
	}
	if needed := uint64(bmcs + spareFiles); needed > limit {
		return fmt.Errorf("%d BMCs need at least %d open files, but the limit is %d: raise it with `ulimit -n %d` "+
			"(which leaves room for a connection to each), or run at most %d BMCs in one process",
			bmcs, needed, limit, 2*bmcs+spareFiles, max(limit, spareFiles)-spareFiles)
	}
	return nil
}
