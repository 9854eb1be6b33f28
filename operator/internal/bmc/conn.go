package bmc

import (
	"context"
	"net/http"
	"time"

	"github.com/stmcginnis/gofish"
	"golang.org/x/crypto/ssh"
)

const surveyLifetime = time.Hour

// Conn is the connection to one BMC. Its operations run one at a time.
type Conn struct {
	target     Target
	holders    int
	http       *http.Client
	hostKeys   ssh.HostKeyCallback
	registries *registryCache
	stopped    context.Context
	stop       context.CancelFunc

	turn      chan struct{} // holding its one slot guards the fields below
	transport *transport
	client    *gofish.APIClient
	root      serviceRoot
	login     loginState
	backoff   backoff
	// knownForms has, for each topic of [Conn.tryForms], the form that last worked.
	knownForms  map[string]string
	biosLayouts map[string]*biosLayout
	survey      survey
	// expandFailed means that a request with $expand has failed, so that no more are sent.
	expandFailed bool
	// justRead is the UUID of the system that the running operation has read since its last write, if any.
	justRead string
	// hide, if set, takes the running operation's secrets out of what the BMC says.
	hide func(string) string
	// interrupted is when the BMC last failed to answer, or had forgotten its client.
	interrupted     time.Time
	managerRegistry versionedRegistry
}

// survey is what seldom changes about a BMC, so that a resync need not ask again.
// It is forgotten after an interruption, which may have been a restart, and after surveyLifetime.
type survey struct {
	started time.Time
	// managerURIs is keyed by the UUID asked for, which may be empty.
	managerURIs   map[string]string
	systems       []System
	subscriptions *subscriptionResult
}

func (c *Conn) noteInterruption() { c.interrupted, c.survey = time.Now(), survey{} }

func newConn(target Target, options Options, registries *registryCache) *Conn {
	stopped, stop := context.WithCancel(context.Background())
	transport := newTransport(target, options)
	return &Conn{
		target:      target,
		http:        &http.Client{Transport: transport, CheckRedirect: target.checkRedirect, Timeout: options.RequestTimeout},
		transport:   transport,
		backoff:     backoff{},
		knownForms:  map[string]string{},
		hostKeys:    options.HostKeys,
		registries:  registries,
		stopped:     stopped,
		stop:        stop,
		turn:        make(chan struct{}, 1),
		biosLayouts: map[string]*biosLayout{},
	}
}

// do runs an operation with a logged-in client. It runs it again if the session turns out
// to have expired, which is safe because a BMC carries out nothing that it answers with 401.
func (c *Conn) do(ctx context.Context, operation func(*gofish.APIClient) error) error {
	defer BeginWait(ctx)()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.stopped, cancel)()
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return ErrClosed
	}
	if c.stopped.Err() != nil {
		return ErrClosed
	}

	if c.client != nil {
		err := c.run(ctx, operation)
		if !isUnauthorized(err) {
			return err
		}
		if c.login.basic {
			return c.noteWrongPassword(err)
		}
		c.endSession()
	}
	return c.logInAndDo(ctx, operation)
}

func (c *Conn) run(ctx context.Context, operation func(*gofish.APIClient) error) error {
	if time.Since(c.survey.started) > surveyLifetime {
		c.survey = survey{started: time.Now(), managerURIs: map[string]string{}}
	}
	ctx, cancel := context.WithTimeout(ctx, max(maxOperationTime, c.http.Timeout))
	defer cancel()
	c.transport.usage = usage{}
	err := c.classify(operation(c.client.WithContext(c.withMachineCheck(ctx))))
	err = unwrapGuardError(err)
	// A failure that is repeated from the back-off is no new interruption.
	repeated := !c.transport.usage.wrote && hasStreak(err)
	if !repeated && HasStatus(err, 0, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout) {
		c.noteInterruption()
	}
	return amend(err, func(failure *Error) { failure.Unsent = !c.transport.usage.wrote })
}
