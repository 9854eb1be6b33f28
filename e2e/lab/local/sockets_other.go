//go:build !linux

package local

import "net/netip"

type socketTable struct{}

func (socketTable) owner(pids []int, client, server netip.AddrPort) int {
	return ownerByListing(pids, client, server)
}
