package redfishsim

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/service"
)

const (
	// maxQueuedEvents bounds the events that wait for delivery, for each BMC.
	maxQueuedEvents = 256
	deliveryTimeout = 5 * time.Second
)

var errDestinationNotAllowed = errors.New("the destination is neither loopback nor in an allowed network")

// destinations are where events may go.
type destinations struct {
	networks []netip.Prefix
	// lookUp permits host names, whose mere lookup would leave the machine.
	lookUp bool
}

func loopbackAnd(networks []netip.Prefix) destinations {
	loopback := []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}
	return destinations{networks: append(loopback, networks...), lookUp: len(networks) > 0}
}

// allow reports whether host, a name or an IP address, may be dialled. A name
// is asked about again with each address that it resolves to.
func (d destinations) allow(host string) bool {
	ip, err := netip.ParseAddr(host)
	if err != nil {
		return d.lookUp || host == "localhost"
	}
	return slices.ContainsFunc(d.networks, func(network netip.Prefix) bool { return network.Contains(ip.Unmap()) })
}

// client returns a client that connects nowhere else, uses no proxy and follows
// no redirect.
func (d destinations) client() *http.Client {
	check := func(address string) error {
		if host, _, err := net.SplitHostPort(address); err != nil || !d.allow(host) {
			return errDestinationNotAllowed
		}
		return nil
	}
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error { return check(address) }}
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		if err := check(address); err != nil {
			return nil, err
		}
		return dialer.DialContext(ctx, network, address)
	}
	return &http.Client{
		Timeout:       deliveryTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext: dial, DisableKeepAlives: true,
			// Like a real BMC, it trusts any listener unless given its certificate.
			TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
		},
	}
}

// outbox keeps one BMC's events in order. It has a goroutine only while it is
// not empty.
type outbox struct {
	mu    sync.Mutex         // guards queue
	queue []service.Delivery // queue[0] is being delivered
}

// post queues an event without blocking.
func (b *BMC) post(delivery service.Delivery) {
	o := &b.outbox
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.queue) >= maxQueuedEvents {
		b.fleet.options.Logger.Warn("Dropped an event because too many are waiting", "bmc", b.name, "limit", maxQueuedEvents)
		return
	}
	if o.queue = append(o.queue, delivery); len(o.queue) == 1 {
		b.fleet.work.Go(func() { b.emptyOutbox(delivery) })
	}
}

func (b *BMC) emptyOutbox(next service.Delivery) {
	for more := true; more; next, more = b.outbox.advance() {
		if err := b.deliver(next); err != nil && b.ctx.Err() == nil {
			b.fleet.options.Logger.Warn("Could not deliver an event", "bmc", b.name, "error", err)
		}
	}
}

func (o *outbox) advance() (service.Delivery, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.queue = o.queue[1:]; len(o.queue) == 0 {
		o.queue = nil
		return service.Delivery{}, false
	}
	return o.queue[0], true
}

// deliver makes one attempt. Its errors name only the destination's host, since
// the rest of the URL may hold a secret.
func (b *BMC) deliver(delivery service.Delivery) error {
	request, err := http.NewRequestWithContext(b.ctx, http.MethodPost, delivery.Destination, bytes.NewReader(delivery.Body))
	if err != nil {
		return errors.New("the destination is not a valid URL")
	}
	for name, value := range delivery.Headers {
		request.Header.Set(name, value)
	}
	request.Header.Set("Content-Type", "application/json")
	reply, err := b.fleet.events.Do(request)
	if err != nil {
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			err = withURL.Err
		}
		return fmt.Errorf("%s: %w", request.URL.Host, err)
	}
	defer reply.Body.Close()
	if reply.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s: status %d", request.URL.Host, reply.StatusCode)
	}
	return nil
}
