package agent

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"syscall"

	"github.com/vishvananda/netlink"
)

// Kernel is the real [Interfaces]. It needs CAP_NET_ADMIN.
type Kernel struct {
	mu    sync.Mutex // guards taken
	taken []*netlink.Addr
}

// Take puts the address on the interface whose network holds it, or else on loopback, where only the container's own pods reach it.
func (k *Kernel) Take(address netip.Addr) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	const loopbackIndex = 1
	added := &netlink.Addr{IPNet: netlink.NewIPNet(net.IP(address.AsSlice())), LinkIndex: loopbackIndex}
	present, err := netlink.AddrList(nil, syscall.AF_INET)
	if err != nil {
		return fmt.Errorf("listing addresses: %w", err)
	}
	for _, other := range present {
		if other.Contains(added.IP) {
			added.LinkIndex = other.LinkIndex
		}
	}
	if err := netlink.AddrReplace(linkOf(added), added); err != nil {
		return fmt.Errorf("taking the address %s: %w", address, err)
	}
	k.taken = append(k.taken, added)
	return nil
}

// Drop gives up an address, if it has been taken.
func (k *Kernel) Drop(address netip.Addr) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	i := slices.IndexFunc(k.taken, func(taken *netlink.Addr) bool { return taken.IP.Equal(address.AsSlice()) })
	if i < 0 {
		return nil
	}
	if err := netlink.AddrDel(linkOf(k.taken[i]), k.taken[i]); err != nil {
		return fmt.Errorf("giving up the address %s: %w", address, err)
	}
	k.taken = slices.Delete(k.taken, i, i+1)
	return nil
}

// Release also forgets the neighbours, since the next scenario may have their addresses on other interfaces.
func (k *Kernel) Release() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	// A deletion fails only for what has gone already: with its interface, or by growing old.
	for _, address := range k.taken {
		_ = netlink.AddrDel(linkOf(address), address)
	}
	k.taken = nil
	neighbours, err := netlink.NeighList(0, syscall.AF_INET)
	if err != nil {
		return fmt.Errorf("listing neighbours: %w", err)
	}
	for _, neighbour := range neighbours {
		_ = netlink.NeighDel(&neighbour)
	}
	return nil
}

func linkOf(address *netlink.Addr) netlink.Link {
	return &netlink.Device{LinkAttrs: netlink.LinkAttrs{Index: address.LinkIndex}}
}
