package redfishsim

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/tcp"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/service"
)

// exchange is one journal entry whose outcome is still open.
type exchange struct {
	conn  *conn
	entry journal.Entry
	// arrival is what rules see of it.
	arrival *fault.Arrival
	// truncated means that a rule cuts the reply off.
	truncated bool
}

func (c *conn) record(entry journal.Entry) *exchange {
	entry.Conn, entry.BMC, entry.Sender, entry.Blocked = c.id, c.bmc.name, c.sender, c.blocked
	entry.Network = c.bmc.Network()
	return &exchange{conn: c, entry: c.bmc.fleet.journal.Add(entry)}
}

func (x *exchange) amend() { x.conn.bmc.fleet.journal.Amend(x.entry) }

func (x *exchange) finish() {
	if x.entry.Done = true; x.conn.bmc.fleet.options.DetailedJournal {
		x.entry.Took = time.Since(x.entry.Time)
	}
	x.amend()
}

// serve takes a request through the journal, the faults, authentication and the
// firmware's own rules, in that order.
func (c *conn) serve(w http.ResponseWriter, r *http.Request) {
	b := c.bmc
	request := b.service.Read(r, c.sender)
	request.Certificate = b.fleet.leaf()
	entry := journal.Entry{
		Op: request.Op, Method: request.Method, System: request.System,
		Path: b.service.RedactPath(request), Body: b.service.Redact(request), HostName: hostNameOf(r),
	}
	if image, named := b.service.Image(request); named {
		entry.Component, entry.System, entry.Version = componentOf(image.System), image.System, image.Version
	}
	x := c.record(entry)
	x.keepCredentials(request)
	if r.URL.Query().Has("$expand") {
		request.Unexpanded = x.faultedPaths()
	}
	var reply *service.Response
	switch {
	case c.blocked || b.offline():
	case c.excess:
		w.Header().Set("Connection", "close")
		reply = b.service.TooManyConnections()
	default:
		reply = x.answer(request)
	}
	if reply == nil {
		x.finish()
		c.reset()
		return
	}
	// The outcome is recorded first, so that a client that has its reply finds it.
	x.entry.Status = reply.Status
	x.finish()
	_ = c.SetWriteDeadline(time.Now().Add(b.fleet.options.ClientTimeout)) // It fails only if the write will.
	if x.truncated {
		w.Header().Set("Connection", "close") // A reply without a body cannot fall short.
		w = truncator{w}
	}
	if !reply.HasToken() {
		_ = reply.Send(w) // A client that has gone needs no reply.
		return
	}
	if r.Context().Err() == nil && !tcp.PeerClosed(c.TCPConn) {
		b.service.MarkDelivered(reply, true)
	}
	if reply.Send(w) != nil || http.NewResponseController(w).Flush() != nil {
		b.service.MarkDelivered(reply, false)
	}
}

func hostNameOf(r *http.Request) string {
	const longest = 253
	name := (&url.URL{Host: r.Host}).Hostname()
	if _, err := netip.ParseAddr(name); err == nil {
		return ""
	}
	return strings.Clone(name[:min(len(name), longest)])
}

// step produces a reply, or nil to have the connection reset.
type step func() *service.Response

func (x *exchange) answer(request *service.Request) *service.Response {
	b := x.conn.bmc
	x.arrival = &fault.Arrival{Entry: x.entry, Header: request.Header, Body: request.Body, Machine: b.service.Machine()}
	carryOut := func() *service.Response {
		if b.offline() { // It may have restarted while the request was held.
			return nil
		}
		reply := b.service.Serve(request)
		x.entry.Applied, x.entry.Update = reply.Accepted(), reply.Update()
		x.keepCredential(reply.Token(), TokenIssued)
		return reply
	}
	authenticate := func() *service.Response {
		if refusal := b.service.Authenticate(request); refusal != nil {
			return refusal
		}
		x.entry.Account = b.service.AccountOf(request)
		rules := b.firmware.rules()
		if rules == nil || b.service.Forbids(request) { // A rule must not answer in place of the 403.
			return carryOut()
		}
		return x.applyFaults(x.fire(rules, &x.entry.Quirk), carryOut)
	}
	return x.applyFaults(x.fire(b.fleet.faults, &x.entry.Fault), func() *service.Response {
		return x.applyFaults(x.fire(b.firmware.faults(), &x.entry.Quirk), authenticate)
	})
}

// faultedPaths selects the resources for whose reading a rule names a path. If $expand took them in, the rule would never act.
func (x *exchange) faultedPaths() func(path string) bool {
	b := x.conn.bmc
	var filters []journal.Filter
	for _, set := range []*fault.Set{b.fleet.faults, b.firmware.faults(), b.firmware.rules()} {
		if set == nil {
			continue
		}
		for _, report := range set.Reports() {
			if report.Active && len(report.Rule.Request.Paths) > 0 {
				filters = append(filters, report.Rule.Request)
			}
		}
	}
	return func(path string) bool {
		read := x.entry
		read.Path = path
		return slices.ContainsFunc(filters, func(filter journal.Filter) bool { return filter.Matches(read) })
	}
}

// fire returns the rules of set that take hold, and names the decisive one.
func (x *exchange) fire(set *fault.Set, name *string) []fault.Firing {
	if set == nil {
		return nil
	}
	firings := set.Fire(x.arrival)
	if len(firings) > 0 {
		*name = firings[len(firings)-1].Name
	}
	return firings
}

// survive applies rules to a connection, and reports whether it is still there.
func (x *exchange) survive(set *fault.Set, name *string) bool {
	return x.applyFaults(x.fire(set, name), func() *service.Response { return &service.Response{} }) != nil
}

// applyFaults runs next under the effects of firings.
func (x *exchange) applyFaults(firings []fault.Firing, next step) *service.Response {
	if len(firings) == 0 {
		return next()
	}
	firing, effect := firings[0], firings[0].Effect
	if (effect.Delay > 0 || effect.Hold) && !x.wait(firing) {
		return nil
	}
	var reply *service.Response
	stopsHere := effect.Drop || effect.Status != 0 && !effect.Applied
	if !stopsHere {
		if reply = x.applyFaults(firings[1:], next); reply == nil && !x.entry.Applied {
			return nil
		}
	}
	if effect.Then != nil && (stopsHere || x.entry.Applied) {
		effect.Then.Apply(x.arrival)
	}
	if effect.Status != 0 {
		reply = x.conn.bmc.service.Substitute(effect.Status, effect.Body)
	}
	if reply == nil || effect.LoseReply || effect.HoldReply && !x.wait(firing) {
		return nil
	}
	if len(effect.Merge) > 0 {
		reply.Merge(effect.Merge)
	}
	reply.SetHeaders(effect.Headers)
	x.truncated = x.truncated || effect.Truncate
	return reply
}

// wait parks the connection until the rule is cleared or its delay has passed.
// It returns false if the connection was aborted.
func (x *exchange) wait(firing fault.Firing) bool {
	c, f := x.conn, x.conn.bmc.fleet
	elapsed := make(chan struct{})
	if delay := firing.Effect.Delay; delay > 0 {
		defer f.options.Clock.AfterFunc(delay, func() { close(elapsed) })()
	}
	f.conns.park(x, firing.Cleared)
	defer f.conns.unpark(c)
	select {
	case <-firing.Cleared:
	case <-elapsed:
	case <-c.ctx.Done():
	}
	return c.ctx.Err() == nil
}
