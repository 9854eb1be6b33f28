package tcp

import (
	"net"
	"sync"
)

// Relay is a [net.Listener] for connections that were accepted elsewhere.
type Relay struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

// NewRelay returns an open relay.
func NewRelay() *Relay { return &Relay{conns: make(chan net.Conn), closed: make(chan struct{})} }

// Pass hands conn to a caller of Accept. It returns false if the relay is closed.
func (r *Relay) Pass(conn net.Conn) bool {
	select {
	case r.conns <- conn:
		return true
	case <-r.closed:
		return false
	}
}

// Accept waits for a connection to be passed.
func (r *Relay) Accept() (net.Conn, error) {
	select {
	case conn := <-r.conns:
		return conn, nil
	case <-r.closed:
		return nil, net.ErrClosed
	}
}

// Close makes Pass and Accept fail.
func (r *Relay) Close() error {
	r.once.Do(func() { close(r.closed) })
	return nil
}

// Addr returns an empty address, since the relay has none.
func (r *Relay) Addr() net.Addr { return &net.TCPAddr{} }
