package control

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
)

// Client calls the control API of a fleet in another process.
type Client struct {
	// URL is the API's scheme, host and port.
	URL   string
	Token string
	// HTTP defaults to [http.DefaultClient].
	HTTP *http.Client
}

// Error is a refusal by the API.
type Error struct {
	Status  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// BMCs lists the fleet.
func (c *Client) BMCs(ctx context.Context) ([]BMC, error) {
	return fetch[[]BMC](ctx, c, http.MethodGet, "/v1/bmcs", nil)
}

// Add starts the BMCs of one fleet entry.
func (c *Client) Add(ctx context.Context, entry redfishsim.Entry) ([]BMC, error) {
	return fetch[[]BMC](ctx, c, http.MethodPost, "/v1/bmcs", entry)
}

// Remove stops a BMC.
func (c *Client) Remove(ctx context.Context, bmc string) error {
	return c.command(ctx, http.MethodDelete, bmcPath(bmc), nil)
}

// State returns what a BMC holds. BIOS integers come back as float64.
func (c *Client) State(ctx context.Context, bmc string) (redfishsim.State, error) {
	return fetch[redfishsim.State](ctx, c, http.MethodGet, bmcPath(bmc)+"/state", nil)
}

// ChangeHost changes one system, and returns the state of its BMC.
func (c *Client) ChangeHost(ctx context.Context, bmc string, system int, change HostChange) (redfishsim.State, error) {
	return fetch[redfishsim.State](ctx, c, http.MethodPatch, bmcPath(bmc)+"/systems/"+strconv.Itoa(system), change)
}

// Restart restarts a BMC from outside Redfish.
func (c *Client) Restart(ctx context.Context, bmc string) error {
	return c.command(ctx, http.MethodPost, bmcPath(bmc)+"/restart", nil)
}

// ChangeHardware acts on a BMC or its machine, and describes the BMC as it is then.
func (c *Client) ChangeHardware(ctx context.Context, bmc string, change HardwareChange) (BMC, error) {
	return fetch[BMC](ctx, c, http.MethodPost, bmcPath(bmc)+"/hardware", change)
}

// Faults lists the faults, cleared ones included.
func (c *Client) Faults(ctx context.Context) ([]Fault, error) {
	return fetch[[]Fault](ctx, c, http.MethodGet, "/v1/faults", nil)
}

// AddFault puts a fault in place.
func (c *Client) AddFault(ctx context.Context, spec fault.Spec) error {
	return c.command(ctx, http.MethodPost, "/v1/faults", spec)
}

// AddFaults puts several faults in place: all of them or, with an error, none.
func (c *Client) AddFaults(ctx context.Context, specs []fault.Spec) error {
	return c.command(ctx, http.MethodPost, "/v1/faults", specs)
}

// ClearFault takes a fault away.
func (c *Client) ClearFault(ctx context.Context, name string) error {
	return c.command(ctx, http.MethodDelete, "/v1/faults/"+url.PathEscape(name), nil)
}

// Reset clears the faults and the journal, and puts every BMC back as it started.
func (c *Client) Reset(ctx context.Context) error {
	return c.command(ctx, http.MethodPost, "/v1/reset", nil)
}

// Journal returns the entries that query selects.
func (c *Client) Journal(ctx context.Context, query JournalQuery) (JournalPage, error) {
	return fetch[JournalPage](ctx, c, http.MethodGet, "/v1/journal?"+query.values().Encode(), nil)
}

// FollowJournal passes entries to handle as they come, until ctx ends, the
// server goes away or handle fails. It returns the reason.
func (c *Client) FollowJournal(ctx context.Context, query JournalQuery, handle func(JournalPage) error) error {
	body, err := c.open(ctx, http.MethodGet, "/v1/journal/follow?"+query.values().Encode(), nil)
	if err != nil {
		return err
	}
	defer body.Close()
	for lines := json.NewDecoder(body); ; {
		var page JournalPage
		if err := lines.Decode(&page); err != nil {
			return fmt.Errorf("the journal's stream ended: %w", cmp.Or(ctx.Err(), err))
		}
		if err := handle(page); err != nil {
			return err
		}
	}
}

func bmcPath(name string) string { return "/v1/bmcs/" + url.PathEscape(name) }

func fetch[T any](ctx context.Context, c *Client, method, path string, payload any) (result T, err error) {
	body, err := c.open(ctx, method, path, payload)
	if err != nil {
		return result, err
	}
	defer body.Close()
	if err := json.NewDecoder(body).Decode(&result); err != nil {
		return result, fmt.Errorf("%s does not answer as a control API would: %w", c.URL, err)
	}
	return result, nil
}

func (c *Client) command(ctx context.Context, method, path string, payload any) error {
	body, err := c.open(ctx, method, path, payload)
	if err != nil {
		return err
	}
	return body.Close()
}

// open sends a request and returns the body of a successful reply.
func (c *Client) open(ctx context.Context, method, path string, payload any) (_ io.ReadCloser, err error) {
	var text []byte
	if payload != nil {
		if text, err = writtenJSON(payload); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	reply, err := cmp.Or(c.HTTP, http.DefaultClient).Do(request)
	if err != nil {
		return nil, err
	}
	if reply.StatusCode < http.StatusMultipleChoices {
		return reply.Body, nil
	}
	defer reply.Body.Close()
	var refusal errorBody
	if json.NewDecoder(reply.Body).Decode(&refusal) != nil || refusal.Error == "" {
		refusal.Error = c.URL + " does not answer as a control API would: " + reply.Status
	}
	return nil, &Error{Status: reply.StatusCode, Message: refusal.Error}
}
