package kind

import (
	"encoding/binary"
	"fmt"
	"net"
	"net/netip"
	"slices"
)

// DefaultSubnet is part of the range that is set aside for testing networks (RFC 2544).
var DefaultSubnet = netip.MustParsePrefix("198.18.0.0/18")

// The lab's subnet is cut into 16 networks: the first for the nodes, and the rest for BMCs.
const (
	subnetBits  = 18
	networkBits = 22
	maxNetworks = 1<<(networkBits-subnetBits) - 1
	// maxInstances is what a small machine can bear, at one node each.
	maxInstances = 8
	// maxBMCs keeps the neighbour tables, which all containers share, below Linux's default limit of 1,024.
	maxBMCs = 500
)

// addressing numbers the addresses of one network, so that a log shows who is who.
type addressing struct{ netip.Prefix }

// networkIn returns a network of the lab's subnet. Number 0 is that of the nodes.
func networkIn(subnet netip.Prefix, number int) addressing {
	return addressing{netip.PrefixFrom(addressing{subnet}.at(number<<(32-networkBits)), networkBits)}
}

func (a addressing) at(offset int) netip.Addr {
	first := a.Addr().As4()
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, binary.BigEndian.Uint32(first[:])+uint32(offset))))
}

func (a addressing) simulator() netip.Addr                  { return a.at(2) }
func (a addressing) worker(worker int) netip.Addr           { return a.at(10 + worker) }
func (a addressing) replica(worker, replica int) netip.Addr { return a.at(100 + 10*worker + replica) }
func (a addressing) bmc(index int) netip.Addr               { return a.at(257 + index) }

// CheckSubnet reports why a lab cannot be laid out in a subnet.
func CheckSubnet(subnet netip.Prefix) error {
	if !subnet.Addr().Is4() || subnet.Bits() != subnetBits || subnet != subnet.Masked() {
		return fmt.Errorf("%s is not an IPv4 /%d such as %s", subnet, subnetBits, DefaultSubnet)
	}
	return nil
}

// checkFree looks at the engine's networks and at this machine's interfaces.
func checkFree(subnet netip.Prefix, networks []engineNetwork) error {
	inUse := func(by string, prefix netip.Prefix) error {
		return fmt.Errorf("the subnet %s is in use: %s has %s; choose another with --subnet", subnet, by, prefix)
	}
	for _, network := range networks {
		for _, used := range slices.Concat(network.IPAM.Config, network.Subnets) {
			if !used.Subnet.Overlaps(subnet) {
				continue
			}
			if network.Labels[labLabel] != "" {
				return fmt.Errorf("%w, or remove that lab with 'bmclab down'", inUse("the lab network "+network.Name, used.Subnet))
			}
			return inUse("the network "+network.Name, used.Subnet)
		}
	}
	addresses, err := net.InterfaceAddrs()
	if err != nil {
		return fmt.Errorf("listing this machine's addresses: %w", err)
	}
	for _, address := range addresses {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil && prefix.Overlaps(subnet) {
			return inUse("an interface of this machine", prefix)
		}
	}
	return nil
}
