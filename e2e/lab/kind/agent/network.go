package agent

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os/exec"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/lab/internal/hostreport"
)

const (
	// sourcesChain holds the rules that give replicas their source addresses.
	sourcesChain = "BMCLAB-SOURCES"
	probeTimeout = 10 * time.Second
)

func run(ctx context.Context, words ...string) error {
	if output, err := exec.CommandContext(ctx, words[0], words[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", strings.Join(words, " "), err, output)
	}
	return nil
}

func nat(ctx context.Context, args ...string) error {
	return run(ctx, append([]string{"iptables", "--wait", "--table", "nat"}, args...)...)
}

// isolate sets a node up on the first call. Later ones only clear the source addresses.
func isolate(ctx context.Context, labRange netip.Prefix) (Nothing, error) {
	if nat(ctx, "--flush", sourcesChain) == nil {
		return Nothing{}, nil
	}
	if err := excludeFromDefaultRoute(ctx, labRange); err != nil {
		return Nothing{}, err
	}
	if err := nat(ctx, "--new-chain", sourcesChain); err != nil {
		return Nothing{}, err
	}
	return Nothing{}, nat(ctx, "--insert", "POSTROUTING", "--jump", sourcesChain)
}

// excludeFromDefaultRoute makes a range unreachable, except on the attached networks. By the default route, the host
// might forward a packet to any of its bridges. It uses routing rules and no route, because Docker refuses to attach
// a container to a network that lies within one of its routes.
func excludeFromDefaultRoute(ctx context.Context, labRange netip.Prefix) error {
	to := labRange.String()
	if err := run(ctx, "ip", "rule", "add", "priority", "100", "to", to, "lookup", "main", "suppress_prefixlength", "0"); err != nil {
		return err
	}
	return run(ctx, "ip", "rule", "add", "priority", "101", "to", to, "unreachable")
}

func (s *server) namePod(decoys *fleet, ctx context.Context, pod Pod) (Nothing, error) {
	decoys.name(pod.Address, pod.Sender)
	for _, source := range pod.Sources {
		if err := s.interfaces.Take(source.Addr()); err != nil {
			return Nothing{}, err
		}
		err := nat(ctx, "--insert", sourcesChain, "--source", pod.Address.String(), "--destination", source.Masked().String(),
			"--jump", "SNAT", "--to-source", source.Addr().String())
		if err != nil {
			return Nothing{}, err
		}
	}
	return Nothing{}, nil
}

// dropper is [Interfaces] that can give up one address.
type dropper interface{ Drop(netip.Addr) error }

func (s *server) hold(_ context.Context, holding Holding) (Nothing, error) {
	interfaces, ok := s.interfaces.(dropper)
	if !ok {
		return Nothing{}, errors.New("these interfaces cannot give up an address")
	}
	for _, address := range holding.Addresses {
		// The interface that it belongs on may have changed since it was taken.
		err := interfaces.Drop(address)
		if err == nil && holding.Held {
			err = s.interfaces.Take(address)
		}
		if err != nil {
			return Nothing{}, err
		}
	}
	return Nothing{}, nil
}

// Beacon answers probes until the listener is closed.
func Beacon(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		conn.Close()
	}
}

func probe(ctx context.Context, beacons []netip.Addr) ([]netip.Addr, error) {
	var reached []netip.Addr
	dialer := net.Dialer{Timeout: probeTimeout}
	for _, beacon := range beacons {
		if conn, err := dialer.DialContext(ctx, "tcp", netip.AddrPortFrom(beacon, BeaconPort).String()); err == nil {
			conn.Close()
			reached = append(reached, beacon)
		}
	}
	return reached, ctx.Err()
}

func post(ctx context.Context, posting Posting) (Nothing, error) {
	return Nothing{}, hostreport.Send(ctx, posting.URL, posting.Body)
}
