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

// newEventClient returns a client that connects only to loopback and networks,
// uses no proxy and follows no redirect.
func newEventClient(networks []netip.Prefix) *http.Client {
	// The check is on the address being dialled, so a name cannot get round it.
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		addr, err := netip.ParseAddrPort(address)
		ip := addr.Addr().Unmap()
		if err == nil && (ip.IsLoopback() || slices.ContainsFunc(networks, func(n netip.Prefix) bool { return n.Contains(ip) })) {
			return nil
		}
		return errDestinationNotAllowed
	}}
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		host, _, _ := net.SplitHostPort(address)
		if len(networks) == 0 && host != "localhost" && net.ParseIP(host) == nil {
			return nil, errDestinationNotAllowed // Even looking the name up would leave the machine.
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
