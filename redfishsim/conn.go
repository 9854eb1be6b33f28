package redfishsim

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/tcp"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

const (
	maxHeaderBytes = 64 << 10
	idleTimeout    = 5 * time.Minute
)

// conn is one client's connection to one BMC.
type conn struct {
	*net.TCPConn
	bmc *BMC
	id  uint64
	// ctx ends when the connection is aborted or its BMC stops, but not when the
	// client goes away: what it has sent is still carried out.
	ctx   context.Context
	abort context.CancelFunc
	// excess is true if the BMC had no room for the connection.
	excess bool

	// sender and blocked are set before journalled is closed.
	sender     string
	blocked    bool
	journalled chan struct{}

	// release ends the connection's life, once nothing uses it.
	release func()
}

// accept takes a connection over from the listener, which it must not hold up.
func (b *BMC) accept(socket *net.TCPConn) {
	f := b.fleet
	c := &conn{TCPConn: socket, bmc: b, journalled: make(chan struct{})}
	c.excess = b.openConns.Add(1) > int64(b.model.Profile().Protocol.MaxConnections)
	c.ctx, c.abort = context.WithCancel(b.ctx)
	stopWatching := context.AfterFunc(c.ctx, c.reset)
	c.release = func() {
		stopWatching()
		c.abort()
		b.openConns.Add(-1)
		f.conns.remove(c)
		f.work.Done()
	}
	f.work.Add(1)
	f.conns.add(c)
	go func() {
		if !c.admit() || !f.admitted.Pass(c.secured()) {
			c.reset()
			c.release()
		}
	}()
}

// admit identifies and journals the connection, and reports whether to speak
// HTTP on it.
func (c *conn) admit() (admitted bool) {
	b, f := c.bmc, c.bmc.fleet
	c.sender = f.options.Identify(tcp.AddrPort(c.LocalAddr()), tcp.AddrPort(c.RemoteAddr()))
	c.blocked = !f.options.Admit(c.sender, b.name)
	x := c.record(journal.Entry{Op: journal.Connect, System: -1})
	close(c.journalled)
	defer func() {
		x.entry.Reset = !admitted && f.options.DetailedJournal
		x.finish()
	}()
	if c.blocked {
		return true // To see what the sender wanted.
	}
	if b.offline() {
		return false
	}
	x.arrival = &fault.Arrival{Entry: x.entry, Machine: b.service.Machine()}
	return x.survive(f.faults, &x.entry.Fault) && x.survive(b.firmware.faults(), &x.entry.Quirk)
}

func (c *conn) secured() net.Conn {
	if config := c.bmc.fleet.tls; config != nil {
		return tls.Server(c, config)
	}
	return c
}

// reset ends the connection with a TCP reset.
func (c *conn) reset() {
	// Either fails only if the connection has ended already.
	_ = c.SetLinger(0)
	_ = c.Close()
}

type connKey struct{}

func (f *Fleet) newServer() *http.Server {
	unwrap := func(secured net.Conn) *conn {
		if tlsConn, ok := secured.(*tls.Conn); ok {
			secured = tlsConn.NetConn()
		}
		return secured.(*conn)
	}
	return &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.Context().Value(connKey{}).(*conn).serve(w, r)
		}),
		ConnContext: func(ctx context.Context, secured net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, unwrap(secured))
		},
		ConnState: func(secured net.Conn, state http.ConnState) {
			if state == http.StateClosed {
				unwrap(secured).release()
			}
		},
		ReadTimeout: f.options.ClientTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     slog.NewLogLogger(f.options.Logger.Handler(), slog.LevelWarn),
	}
}
