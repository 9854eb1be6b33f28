package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// party is the hosts of one BMC whose firmware is to change. No gate is opened for that until all of them are in maintenance.
type party struct {
	mu sync.Mutex // guards arrivals and left
	// arrivals counts how often each host has been ready for an opening.
	arrivals map[string]int
	left     map[string]bool
}

func newParty(hosts []string) *party {
	p := &party{arrivals: map[string]int{}, left: map[string]bool{}}
	for _, host := range hosts {
		p.arrivals[host] = 0
	}
	return p
}

func (p *party) arrive(host string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.arrivals[host]++
}

func (p *party) leave(host string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.left[host] = true
}

// awaitedBy names a host that is not ready yet, and fails if one never will be.
func (p *party) awaitedBy(host string) (awaited string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, other := range slices.Sorted(maps.Keys(p.arrivals)) {
		switch {
		case p.arrivals[other] >= p.arrivals[host]:
		case p.left[other]:
			return "", fmt.Errorf("its BMC also serves %s, which could not be made ready", other)
		default:
			awaited = other + ", which has the same BMC"
		}
	}
	return awaited, nil
}

func (w *work) meetOthers(ctx context.Context) error {
	w.party.arrive(w.objects.name)
	return await(ctx, w.NodeTimeout+w.OperatorTimeout+w.BootTimeout, w.say, func() (string, error) {
		return w.party.awaitedBy(w.objects.name)
	})
}
