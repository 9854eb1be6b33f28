package local

import (
	"net/netip"
	"slices"
	"sync"

	gopsnet "github.com/shirou/gopsutil/v4/net"

	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// senders names the replica behind a connection, by the process tree that owns
// its socket. Nothing that the sender says plays a part.
type senders struct {
	mu      sync.Mutex // guards every field
	trees   []*tree
	sockets socketTable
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
		owner := s.sockets.owner(pids, client, server)
		for _, t := range s.trees {
			if slices.Contains(t.pids, owner) {
				return t.sender
			}
		}
	}
	return ""
}

// ownerByListing returns the process, among pids, that has a socket from client to server, or 0.
// It works on any system, but reads every connection of each process.
func ownerByListing(pids []int, client, server netip.AddrPort) int {
	for _, pid := range pids {
		connections, _ := gopsnet.ConnectionsPid("tcp", int32(pid)) // the process may have exited
		for _, connection := range connections {
			if connection.Laddr.Port == uint32(client.Port()) && connection.Raddr.Port == uint32(server.Port()) {
				return pid
			}
		}
	}
	return 0
}
