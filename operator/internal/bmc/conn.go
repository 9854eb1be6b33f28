package bmc

import (
	"context"
	"net/http"
	"time"

	"github.com/stmcginnis/gofish"
	"golang.org/x/crypto/ssh"
)

const (
	// A wrong password is retried slowly, because a few quick failures lock the account.
	firstLoginBackoff = 30 * time.Second
	lastLoginBackoff  = 15 * time.Minute
	surveyLifetime    = time.Hour
	logoutTimeout     = 5 * time.Second
)

// Conn is the connection to one BMC. Its operations run one at a time.
type Conn struct {
	target   Target
	holders  int
	http     *http.Client
	hostKeys ssh.HostKeyCallback
	stopped  context.Context
	stop     context.CancelFunc

	turn         chan struct{} // holding its one slot guards the fields below
	client       *gofish.APIClient
	refusal      error
	refusedUntil time.Time
	loginBackoff time.Duration
	biosLayouts  map[string]*biosLayout
	survey       survey
	// justRead is the UUID of the system that the running operation has read since its last write, if any.
	justRead string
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

func newConn(target Target, options Options) *Conn {
	stopped, stop := context.WithCancel(context.Background())
	return &Conn{
		target:      target,
		http:        &http.Client{Transport: newTransport(target, options), Timeout: options.RequestTimeout},
		hostKeys:    options.HostKeys,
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
		if err := c.run(ctx, operation); !isUnauthorized(err) {
			return err
		}
		c.endSession()
	}
	return c.logInAndDo(ctx, operation)
}

func (c *Conn) run(ctx context.Context, operation func(*gofish.APIClient) error) error {
	if time.Since(c.survey.started) > surveyLifetime {
		c.survey = survey{started: time.Now(), managerURIs: map[string]string{}}
	}
	err := c.classify(operation(c.client.WithContext(c.withMachineCheck(ctx))))
	if HasStatus(err, 0, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout) {
		c.noteInterruption()
	}
	return err
}

func (c *Conn) logInAndDo(ctx context.Context, operation func(*gofish.APIClient) error) error {
	if time.Now().Before(c.refusedUntil) {
		return c.refusal
	}
	err := c.logIn(ctx)
	if err == nil {
		err = c.run(ctx, operation)
	}
	if !isUnauthorized(err) {
		c.loginBackoff = 0
		return err
	}
	c.endSession()
	c.loginBackoff = min(max(2*c.loginBackoff, firstLoginBackoff), lastLoginBackoff)
	c.refusal, c.refusedUntil = err, time.Now().Add(c.loginBackoff)
	return err
}

// logIn opens a session, or falls back to Basic authentication where the BMC refuses sessions.
func (c *Conn) logIn(ctx context.Context) error {
	// A login that is abandoned midway could leave a session that nobody can close, so it gets a while to finish.
	loginCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(logoutTimeout, cancel) })()

	config := gofish.ClientConfig{
		Endpoint:          c.target.String(),
		Username:          c.target.Username,
		Password:          c.target.Password,
		HTTPClient:        c.http,
		ReuseConnections:  true,
		NoModifyTransport: true,
	}
	client, err := gofish.ConnectContext(loginCtx, config)
	if err = c.classify(err); refusesSessions(err) {
		config.BasicAuth = true
		client, err = gofish.ConnectContext(ctx, config)
		err = c.classify(err)
	}
	if err == nil {
		c.client = client
		c.noteInterruption()
	}
	return err
}

// logOut ends the session once the operation in progress, which stop has cancelled, returns.
func (c *Conn) logOut() {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	c.endSession()
	c.http.CloseIdleConnections()
}

// endSession also follows a 401, which does not prove that the BMC has dropped the session.
func (c *Conn) endSession() {
	if c.client == nil {
		return
	}
	if session, err := c.client.GetSession(); err == nil {
		ctx, cancel := context.WithTimeout(context.Background(), logoutTimeout)
		defer cancel()
		// The BMC's own timeout ends a session that cannot be deleted.
		_ = c.client.WithContext(ctx).Service.DeleteSession(session.ID)
	}
	c.client = nil
}
