package redfishsim

import (
	"maps"
	"slices"
	"sync"
)

// connections knows which connections are open, and which of them are parked.
type connections struct {
	mu sync.Mutex // guards the fields below
	// open maps each connection to the signal that its request is parked on, or nil.
	open    map[*conn]<-chan struct{}
	lastID  uint64
	changed chan struct{} // nil while nobody waits
}

func (cs *connections) add(c *conn) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.open == nil {
		cs.open = map[*conn]<-chan struct{}{}
	}
	cs.lastID++
	c.id, cs.open[c] = cs.lastID, nil
}

func (cs *connections) remove(c *conn) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	delete(cs.open, c)
	cs.notify()
}

// park records that a request waits until cleared is closed. Its journal entry is brought up to date in the
// same step: Drain must not return before the entry names the fault, nor Reset miss a request whose entry does.
func (cs *connections) park(x *exchange, cleared <-chan struct{}) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	x.amend()
	cs.open[x.conn] = cleared
	cs.notify()
}

func (cs *connections) unpark(c *conn) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	cs.open[c] = nil
	cs.notify()
}

func (cs *connections) abortParked() {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	for c, cleared := range cs.open {
		if cleared != nil {
			c.abort()
		}
	}
}

func (cs *connections) notify() {
	if cs.changed != nil {
		close(cs.changed)
		cs.changed = nil
	}
}

func (cs *connections) list() []*conn {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return slices.Collect(maps.Keys(cs.open))
}

// busy returns a connection that is not parked, or nil, and a channel that is
// closed when the answer may have changed. A connection whose fault has been
// cleared is busy even before it has woken.
func (cs *connections) busy() (*conn, <-chan struct{}) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.changed == nil {
		cs.changed = make(chan struct{})
	}
	for c, cleared := range cs.open {
		select {
		case <-cleared:
			return c, cs.changed
		default:
			if cleared == nil {
				return c, cs.changed
			}
		}
	}
	return nil, cs.changed
}
