package bmc

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

const logoutTimeout = 5 * time.Second

// loginWaits follow each refusal of a password. Lockouts count three failures within a minute, or five with no
// pause of five minutes, and these stay below both. The first is only for a refused session, with Basic still untried.
var loginWaits = []time.Duration{10 * time.Second, time.Minute, 6 * time.Minute, 15 * time.Minute}

// loginState is how a connection logs in, and how that last went.
type loginState struct {
	// basic means that the client uses Basic authentication, or that the next one will.
	basic    bool
	refusals int
	refusal  error
	notUntil time.Time
}

// serviceRoot has the links of the service root that gofish keeps to itself.
type serviceRoot struct {
	Systems, Managers, Registries, AccountService, EventService, UpdateService, Tasks schemas.Link

	Links                     struct{ Sessions, ManagerProvidingService schemas.Link }
	ProtocolFeaturesSupported struct{ ExpandQuery expandOffer }
}

func (c *Conn) logInAndDo(ctx context.Context, operation func(*gofish.APIClient) error) error {
	if time.Now().Before(c.login.notUntil) {
		return c.login.refusal
	}
	err := amend(unwrapGuardError(c.logIn(ctx)), func(failure *Error) { failure.Unsent = true })
	if err == nil {
		err = c.run(ctx, operation)
	}
	if isUnauthorized(err) {
		return c.noteWrongPassword(err)
	}
	if err == nil {
		c.login.refusals = 0
	}
	return err
}

// noteWrongPassword makes the next try wait, and log in the other way. A BMC with its sessions switched off
// answers a login with 401 too, but trying Basic authentication at once would count twice towards a lockout.
func (c *Conn) noteWrongPassword(err error) error {
	c.endSession()
	step := c.login.refusals
	if c.login.basic {
		step = max(step, 1)
	}
	wait := loginWaits[min(step, len(loginWaits)-1)]
	c.login = loginState{basic: !c.login.basic, refusals: step + 1, notUntil: time.Now().Add(wait)}
	c.login.refusal = amend(err, func(failure *Error) { failure.Unsent = true })
	return err
}

// logIn opens a session, or falls back to Basic authentication where the BMC has none to give.
func (c *Conn) logIn(ctx context.Context) error {
	// A login that is abandoned midway could leave a session that nobody can close, so it gets a while to finish.
	loginCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(logoutTimeout, cancel) })()

	client, err := c.connect(loginCtx)
	if !c.login.basic && c.refusesSessions(err) {
		c.login.basic = true
		client, err = c.connect(ctx)
	}
	if err == nil {
		c.client = client
		c.noteInterruption()
	}
	return err
}

func (c *Conn) connect(ctx context.Context) (*gofish.APIClient, error) {
	c.transport.usage, c.root = usage{}, serviceRoot{}
	client, err := gofish.ConnectContext(ctx, gofish.ClientConfig{
		Endpoint:          c.target.String(),
		Username:          c.target.Username,
		Password:          c.target.Password,
		BasicAuth:         c.login.basic,
		HTTPClient:        c.http,
		ReuseConnections:  true,
		NoModifyTransport: true,
		// gofish holds one slot for a write while the write's guard reads from the BMC.
		MaxConcurrentRequests: 2,
	})
	_ = decode(c.transport.usage.firstBody, &c.root) // gofish has judged the same body
	return client, c.classify(err)
}

// refusesSessions judges how an attempt to open a session ended.
func (c *Conn) refusesSessions(err error) bool {
	failure, failed := errors.AsType[*Error](err)
	switch {
	case c.root == serviceRoot{}:
		return false // the attempt did not get as far as the login
	case err == nil:
		return c.transport.usage.lastHeader.Get("X-Auth-Token") == ""
	case !failed:
		return false
	}
	redirected := failure.Status >= http.StatusMultipleChoices && failure.Status < http.StatusBadRequest
	return c.root.Links.Sessions == "" || redirected || failure.Refused() ||
		HasStatus(err, http.StatusConflict, http.StatusServiceUnavailable)
}

// logOut ends the session once the operation in progress, which stop has cancelled, returns.
func (c *Conn) logOut(ctx context.Context) {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	c.transport.retryAfter = retryAfter{} // there is no later time at which to log out
	c.deleteSession(ctx)
	c.http.CloseIdleConnections()
}

// endSession also follows a 401, which does not prove that the BMC has dropped the session.
func (c *Conn) endSession() {
	ctx, cancel := context.WithTimeout(context.Background(), logoutTimeout)
	defer cancel()
	c.deleteSession(ctx)
}

func (c *Conn) deleteSession(ctx context.Context) {
	if c.client == nil {
		return
	}
	if session, err := c.client.GetSession(); err == nil {
		c.transport.usage = usage{}
		// The BMC's own timeout ends a session that cannot be deleted.
		_ = c.client.WithContext(ctx).Service.DeleteSession(session.ID)
	}
	c.client = nil
}
