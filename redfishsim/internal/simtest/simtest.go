// Package simtest is what the simulator's own tests share: a fleet that cleans
// up after itself, and a bare Redfish client.
package simtest

import (
	"cmp"
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/clock"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// Patience is how long a test waits for something that should happen at once.
const Patience = 30 * time.Second

// The main URIs of the generic profile.
const (
	System        = document.Root + "/Systems/1"
	Reset         = System + "/Actions/ComputerSystem.Reset"
	BIOS          = System + "/Bios"
	PendingBIOS   = BIOS + "/Settings"
	Manager       = document.Root + "/Managers/BMC"
	ManagerReset  = Manager + "/Actions/Manager.Reset"
	Sessions      = document.Root + "/SessionService/Sessions"
	Accounts      = document.Root + "/AccountService/Accounts"
	Subscriptions = document.Root + "/EventService/Subscriptions"
	SimpleUpdate  = document.Root + "/UpdateService/Actions/UpdateService.SimpleUpdate"
)

// Client talks to one BMC, as its administrator unless told otherwise.
type Client struct {
	*redfishsim.BMC
	Fleet *redfishsim.Fleet
	// Clock is the fleet's. It stands still until it is advanced.
	Clock *clock.Manual

	t      testing.TB
	header http.Header
}

// Start runs one instant BMC, called node unless the spec names it.
func Start(t testing.TB, spec redfishsim.Spec) Client {
	t.Helper()
	return StartWith(t, redfishsim.Options{}, spec)
}

// StartWith runs a fleet, and returns a client of its first BMC.
func StartWith(t testing.TB, options redfishsim.Options, specs ...redfishsim.Spec) Client {
	t.Helper()
	manual := clock.NewManual(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
	options.Clock = manual
	specs[0].Name = cmp.Or(specs[0].Name, "node")
	fleet, err := redfishsim.Start(options, specs...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := fleet.Close(); err != nil {
			t.Error(err)
		}
	})
	return Client{Fleet: fleet, Clock: manual, t: t}.To(specs[0].Name)
}

// To returns a client of another BMC in the fleet.
func (c Client) To(name string) Client {
	c.BMC, c.header = c.Fleet.BMC(name), http.Header{"Content-Type": {"application/json"}}
	return c.As(c.Username(), c.Password())
}

// Beside runs a BMC in a fleet of its own, for the same test.
func (c Client) Beside(spec redfishsim.Spec) Client { return Start(c.t, spec) }

// As returns a client that sends other Basic credentials.
func (c Client) As(name, password string) Client {
	return c.With("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(name+":"+password)))
}

// Anonymous returns a client that sends no credentials.
func (c Client) Anonymous() Client { return c.With("Authorization", "") }

// InSession returns a client that sends the token of a login.
func (c Client) InSession(login Reply) Client {
	return c.Anonymous().With("X-Auth-Token", login.Header.Get("X-Auth-Token"))
}

// With returns a client that sends a header or, if value is empty, does not.
func (c Client) With(name, value string) Client {
	c.header = c.header.Clone()
	if c.header.Set(name, value); value == "" {
		c.header.Del(name)
	}
	return c
}

// Reply is a response that has been read.
type Reply struct {
	// Status is 0 if there was no response.
	Status int
	Header http.Header
	Raw    string
	Body   document.Object
}

// Do sends one request.
func (c Client) Do(method, path, body string) Reply {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, c.URL()+path, strings.NewReader(body))
	if err != nil {
		c.t.Error(err)
		return Reply{}
	}
	// With a new connection each time, the transport never repeats a request.
	request.Header, request.Close = c.header, true
	response, err := c.Fleet.Client().Do(request)
	if err != nil {
		if ctx.Err() != nil {
			c.t.Errorf("%s %s was neither answered nor dropped", method, path)
		}
		return Reply{Raw: err.Error()}
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body) // The assertions will show a short body.
	object, _ := document.Decode(text)   // Not every reply is JSON.
	return Reply{Status: response.StatusCode, Header: response.Header, Raw: string(text), Body: object}
}

// Get reads a resource.
func (c Client) Get(path string) Reply { return c.Do(http.MethodGet, path, "") }

// Patch changes a resource.
func (c Client) Patch(path, body string) Reply { return c.Do(http.MethodPatch, path, body) }

// Post creates a resource or calls an action.
func (c Client) Post(path, body string) Reply { return c.Do(http.MethodPost, path, body) }

// Delete removes a resource.
func (c Client) Delete(path string) Reply { return c.Do(http.MethodDelete, path, "") }

// Login opens a session for the administrator.
func (c Client) Login() Reply {
	return c.Anonymous().Post(Sessions, `{"UserName": "`+c.Username()+`", "Password": "`+c.Password()+`"}`)
}

// Host returns the state of the first system.
func (c Client) Host() redfishsim.SystemState { return c.State().Systems[0] }

// Power posts a reset type to the first system.
func (c Client) Power(kind string) Reply {
	return c.Post(c.Host().URI+"/Actions/ComputerSystem.Reset", `{"ResetType": "`+kind+`"}`)
}

// Background sends a request whose reply may be held.
func Background(send func() Reply) <-chan Reply {
	replies := make(chan Reply, 1)
	go func() { replies <- send() }()
	return replies
}

// AddFault puts in place a fault, called by the name given, on one op.
func (c Client) AddFault(name string, op journal.Op, effect fault.Effect) {
	c.t.Helper()
	if err := c.Fleet.Faults().Add(fault.Rule{Name: name, Request: journal.Filter{Ops: []journal.Op{op}}, Effect: effect}); err != nil {
		c.t.Fatal(err)
	}
}

// Entries returns the journal's entries of one op.
func (c Client) Entries(op journal.Op) []journal.Entry {
	return c.Fleet.Journal().Select(journal.Filter{Ops: []journal.Op{op}}, 0)
}

// Await returns the first entry of an op that is done or held by a fault.
func (c Client) Await(op journal.Op) journal.Entry {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	for entry := range c.Fleet.Journal().Follow(ctx, journal.Filter{Ops: []journal.Op{op}}, 0) {
		return entry
	}
	c.t.Fatalf("no %s reached the journal", op)
	return journal.Entry{}
}

// Drain waits until the fleet has dealt with every connection.
func (c Client) Drain() {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	if err := c.Fleet.Drain(ctx); err != nil {
		c.t.Fatal(err)
	}
}

// WriteFile makes a file, and the folders that lead to it, and returns its path.
func WriteFile(t testing.TB, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}
