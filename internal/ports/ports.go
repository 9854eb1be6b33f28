// Package ports finds loopback ports for programs that must be told theirs in advance.
package ports

import (
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"strconv"
)

// The range lies below the ports that Linux and macOS hand out by themselves,
// so an outgoing connection cannot take one before its program listens.
const first, count = 20000, 12000

// Port is a TCP port that no other run will choose until it is closed.
type Port struct {
	Number int
	io.Closer
}

// Address is the port on 127.0.0.1.
func (p Port) Address() string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(p.Number)) }

// Reserve returns a free port. It holds the UDP port of the same number, as a
// lock that leaves the TCP port open and ends with the process.
func Reserve() (Port, error) {
	start := rand.IntN(count)
	for i := range count {
		port := Port{Number: first + (start+i)%count}
		lock, err := net.ListenPacket("udp4", port.Address())
		if err != nil {
			continue
		}
		if probe, err := net.Listen("tcp4", port.Address()); err == nil {
			port.Closer = lock
			return port, probe.Close()
		}
		lock.Close()
	}
	return Port{}, errors.New("no port from 20000 to 31999 is free on 127.0.0.1")
}
