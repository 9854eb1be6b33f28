package e2e

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/bmclab-dev/bmclab/e2e/lab"
)

// pool lends backends, each to one scenario at a time. It makes a new one only
// when all the others are busy, because each starts a control plane.
type pool struct {
	create func() lab.Backend
	// loans has an item for each backend that is lent.
	loans chan struct{}

	mu        sync.Mutex // guards the fields below
	idle, all []lab.Backend
}

func newPool(size int, create func() lab.Backend) *pool {
	return &pool{create: create, loans: make(chan struct{}, size)}
}

func (p *pool) borrow(ctx context.Context) (lab.Backend, error) {
	select {
	case p.loans <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		p.all = append(p.all, p.create())
		return p.all[len(p.all)-1], nil
	}
	backend := p.idle[0]
	p.idle = p.idle[1:]
	return backend, nil
}

func (p *pool) giveBack(backend lab.Backend) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, backend)
	<-p.loans
}

func (p *pool) close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var closing errgroup.Group
	for _, backend := range p.all {
		closing.Go(backend.Close)
	}
	return closing.Wait()
}
