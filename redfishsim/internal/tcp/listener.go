// Package tcp holds the socket work that the standard library leaves out, for
// Linux and macOS.
package tcp

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"
)

// retryInterval spaces out attempts to accept while the process has no free
// file, and bounds the wait for a queued connection that has vanished.
const retryInterval = 10 * time.Millisecond

// Listener accepts connections, and can tell when it has caught up with the kernel.
type Listener struct {
	socket *net.TCPListener

	mu      sync.Mutex // guards flushes, closed and the socket's deadline
	flushes []chan struct{}
	closed  bool
}

// Listen binds addr.
func Listen(addr netip.AddrPort) (*Listener, error) {
	network := "tcp"
	if addr.Addr().Is4() {
		network = "tcp4" // Or 0.0.0.0 would take in IPv6 too.
	}
	// A BMC speaks plain TCP, and the server's own timeouts find dead clients.
	config := net.ListenConfig{KeepAlive: -1}
	config.SetMultipathTCP(false)
	if addr.Port() == 0 {
		config.Control = withoutAddressReuse
	}
	socket, err := config.Listen(context.Background(), network, addr.String())
	if err != nil {
		return nil, err
	}
	return &Listener{socket: socket.(*net.TCPListener)}, nil
}

// Addr returns the bound address.
func (l *Listener) Addr() netip.AddrPort { return AddrPort(l.socket.Addr()) }

// Serve passes each connection to handle, one at a time, until the listener is closed.
func (l *Listener) Serve(handle func(*net.TCPConn)) {
	for {
		switch conn, err := l.socket.AcceptTCP(); {
		case err == nil:
			handle(conn)
		case errors.Is(err, net.ErrClosed):
			l.settle(true)
			return
		case !errors.Is(err, os.ErrDeadlineExceeded):
			time.Sleep(retryInterval)
		}
		l.settle(false)
	}
}

// Flush returns a channel that is closed once Serve has handled every connection
// that the kernel has completed so far.
func (l *Listener) Flush() <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	flushed := make(chan struct{})
	if l.closed {
		close(flushed)
		return flushed
	}
	// Only Serve can answer, since it may be holding a connection that is neither
	// queued nor handled. A deadline in the past wakes it.
	l.flushes = append(l.flushes, flushed)
	_ = l.socket.SetDeadline(time.Unix(1, 0)) // It fails only once closed, when Serve settles anyway.
	return flushed
}

// settle completes the waiting flushes if the kernel's queue is empty.
func (l *Listener) settle(closed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = closed
	if len(l.flushes) == 0 {
		return
	}
	if !closed && readable(l.socket) {
		_ = l.socket.SetDeadline(time.Now().Add(retryInterval))
		return
	}
	_ = l.socket.SetDeadline(time.Time{})
	for _, flushed := range l.flushes {
		close(flushed)
	}
	l.flushes = nil
}

// Close stops listening.
func (l *Listener) Close() error { return l.socket.Close() }
