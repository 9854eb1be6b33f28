package local

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// senders names the replica behind a connection, by the process tree that owns
// its socket. Nothing that the sender says plays a part.
type senders struct {
	mu      sync.Mutex // guards every field
	trees   []*tree
	sockets socketTable
	failure error
}

// socketTable is a system's way to find who has a socket.
type socketTable interface {
	// owner returns the process, among pids, that has the client's end of a connection, or 0.
	owner(pids []int, c connection) (int, error)
}

// connection is a TCP connection that the simulator had accepted by some time.
type connection struct {
	client, server netip.AddrPort
	accepted       time.Time
}

type tree struct {
	sender  string
	process *supervise.Process
	// pids is the tree as last listed.
	pids []int
}

// start holds the lock while the process starts, so that its first connection cannot outrun its entry.
func (s *senders) start(sender string, launch func() (*supervise.Process, error)) (*supervise.Process, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	process, err := launch()
	if err == nil {
		s.trees = append(s.trees, &tree{sender: sender, process: process})
	}
	return process, err
}

// identify returns nothing if no replica owns the connection, or if its owner has already closed it.
func (s *senders) identify(server, client netip.AddrPort) string {
	return s.senderOf(connection{client, server, time.Now()})
}

func (s *senders) senderOf(c connection) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trees = slices.DeleteFunc(s.trees, func(t *tree) bool { return t.process.HasExited() })
	// Listing processes is slow, so it waits until the known ones have been ruled out.
	for _, refresh := range []bool{false, true} {
		var pids []int
		for _, t := range s.trees {
			if refresh {
				t.pids = t.process.Tree()
			}
			pids = append(pids, t.pids...)
		}
		owner, err := s.sockets.owner(pids, c)
		if err != nil {
			s.failure = cmp.Or(s.failure, fmt.Errorf("looking up the sender of a connection: %w", err))
			return ""
		}
		for _, t := range s.trees {
			if slices.Contains(t.pids, owner) {
				return t.sender
			}
		}
	}
	return ""
}

// err reports the first look-up that failed. After one, an unnamed sender proves nothing about the instances.
func (s *senders) err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failure
}
