// Package bmc speaks Redfish through gofish. Callers get narrow views of a
// connection (Reader, Power, BIOS), so that code which must not power a host
// is never handed the means.
package bmc

import (
	"context"
	"crypto/tls"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
)

// Target is a BMC's address with the credentials for it.
type Target struct {
	// Scheme is http or https.
	Scheme string
	// Host is host:port.
	Host               string
	Username, Password string
}

// String leaves the credentials out.
func (t Target) String() string { return t.Scheme + "://" + t.Host }

// Options apply to every connection of a pool.
type Options struct {
	TLS *tls.Config
	// RequestTimeout is the deadline of each request.
	RequestTimeout time.Duration
	// Rate limits the requests a second to one BMC, after a burst of twice as many. Zero is no limit.
	Rate int
	// Observe, if set, is told of each request. The status is 0 if there was no answer.
	Observe func(address, method string, status int, took time.Duration)
	// HostKeys checks a BMC's SSH key. If nil, nothing is done over SSH.
	HostKeys ssh.HostKeyCallback
}

// Pool keeps one connection, with at most one session, for each target that is in use.
type Pool struct {
	options    Options
	registries *registryCache
	closing    sync.WaitGroup
	// logouts ends a little after the pool closes. Until then, a logout may take as long as any request, since a drain waits for it.
	logouts    context.Context
	endLogouts context.CancelFunc

	mu      sync.Mutex // guards the fields below, and Conn.holders
	conns   map[Target]*Conn
	holders map[string]*Conn
	// leaving has the last holder of each connection that is logging out.
	leaving map[*Conn]string
}

// NewPool returns an empty pool.
func NewPool(options Options) *Pool {
	p := &Pool{
		options: options, registries: newRegistryCache(),
		conns: map[Target]*Conn{}, holders: map[string]*Conn{}, leaving: map[*Conn]string{},
	}
	p.logouts, p.endLogouts = context.WithCancel(context.Background())
	return p
}

// Acquire returns the connection to a target, on behalf of the object that holds its address.
// The holder gives up its earlier target, if that was another. Nothing is sent until the connection is used.
func (p *Pool) Acquire(holder string, target Target) *Conn {
	p.mu.Lock()
	defer p.mu.Unlock()
	if conn := p.holders[holder]; conn != nil && conn.target == target {
		return conn
	}
	p.release(holder)
	conn := p.conns[target]
	if conn == nil {
		conn = newConn(target, p.options, p.registries)
		p.conns[target] = conn
	}
	conn.holders++
	p.holders[holder] = conn
	return conn
}

// Release gives up a holder's connection. When the last holder goes, the connection logs out and closes.
func (p *Pool) Release(holder string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.release(holder)
}

func (p *Pool) release(holder string) {
	conn := p.holders[holder]
	if conn == nil {
		return
	}
	delete(p.holders, holder)
	if conn.holders--; conn.holders == 0 {
		delete(p.conns, conn.target)
		conn.stop()
		p.leaving[conn] = holder
		p.closing.Go(func() {
			conn.logOut(p.logouts)
			p.mu.Lock()
			defer p.mu.Unlock()
			delete(p.leaving, conn)
		})
	}
}

// IsLoggingOut reports whether a connection that a holder was the last to give up is still open.
func (p *Pool) IsLoggingOut(holder string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Contains(slices.Collect(maps.Values(p.leaving)), holder)
}

// Close releases every holder, and waits for the logouts.
func (p *Pool) Close() {
	p.mu.Lock()
	for holder := range p.holders {
		p.release(holder)
	}
	p.mu.Unlock()
	// A login that is under way may take one of these times, and its logout the other.
	defer time.AfterFunc(2*logoutTimeout, p.endLogouts).Stop()
	p.closing.Wait()
}
