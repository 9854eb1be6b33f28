package tcp

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"syscall"

	"golang.org/x/sys/unix"
)

// AddrPort converts a TCP address, with IPv4 in its short form.
func AddrPort(addr net.Addr) netip.AddrPort {
	tcpAddr, _ := addr.(*net.TCPAddr)
	converted := tcpAddr.AddrPort()
	return netip.AddrPortFrom(converted.Addr().Unmap(), converted.Port())
}

// FileLimit returns how many files the process may have open.
func FileLimit() (uint64, error) {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit); err != nil {
		return 0, fmt.Errorf("reading the limit on open files: %w", err)
	}
	return limit.Cur, nil
}

// PeerClosed reports whether the kernel knows that the other end has gone. It
// consumes nothing.
func PeerClosed(conn *net.TCPConn) bool {
	closed := true
	control(conn, func(fd int) {
		n, _, err := unix.Recvfrom(fd, make([]byte, 1), unix.MSG_PEEK|unix.MSG_DONTWAIT)
		closed = err == nil && n == 0 || err != nil && !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EINTR)
	})
	return closed
}

// withoutAddressReuse undoes Go's default. With it, Linux looks for a free port
// in a quarter of the range first, and crawls once thousands of BMCs have filled that.
func withoutAddressReuse(_, _ string, socket syscall.RawConn) (err error) {
	controlErr := socket.Control(func(fd uintptr) {
		err = unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEADDR, 0)
	})
	return errors.Join(controlErr, err)
}

// readable reports whether a connection may be waiting to be accepted.
func readable(listener *net.TCPListener) (ready bool) {
	control(listener, func(fd int) {
		n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		ready = n > 0 || err != nil
	})
	return ready
}

// control calls f with a socket's descriptor, unless the socket is closed.
func control(socket syscall.Conn, f func(fd int)) {
	if raw, err := socket.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { f(int(fd)) })
	}
}
