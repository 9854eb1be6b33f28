package ironic

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/bmclab-dev/bmclab/internal/supervise"
)

const (
	// apiVersion is the latest of Ironic 21.4.
	apiVersion = "1.82"
	// patience is how long anything may take, on a machine that is busy with other tests.
	patience = 5 * time.Minute
	// Polls slow down because Ironic is one thread, and answering them would take most of its time.
	firstPoll   = 250 * time.Millisecond
	slowestPoll = time.Second
)

// Client talks to an Ironic that needs no authentication.
type Client struct {
	// URL is that of the API, without a path.
	URL string

	// process is nil if another program has started Ironic.
	process *supervise.Process
}

// AwaitReady returns once Ironic lists a driver.
func (i *Client) AwaitReady(ctx context.Context) error {
	return i.poll(ctx, "Ironic at "+i.URL, func() (bool, error) { return i.isReady(ctx), nil })
}

func (i *Client) isReady(ctx context.Context) bool {
	var reply struct{ Drivers []any }
	// Until it listens, every request fails.
	return i.Do(ctx, http.MethodGet, "/v1/drivers", nil, &reply) == nil && len(reply.Drivers) > 0
}

// Do sends a request, and decodes the reply into result unless that is nil. While the node is
// locked it asks again, as Ironic's own client does.
func (i *Client) Do(ctx context.Context, method, path string, body, result any) error {
	var payload []byte
	if body != nil {
		var err error
		if payload, err = json.Marshal(body); err != nil {
			return err
		}
	}
	return i.poll(ctx, "the lock on a node", func() (bool, error) {
		status, reply, err := i.send(ctx, method, path, payload)
		switch {
		case err != nil:
			return false, err
		case status == http.StatusConflict && bytes.Contains(reply, []byte("is locked by")):
			return false, nil
		case status >= http.StatusMultipleChoices:
			return false, fmt.Errorf("%s %s: status %d: %s", method, path, status, reply)
		case result == nil || len(reply) == 0:
			return true, nil
		}
		return true, json.Unmarshal(reply, result)
	})
}

func (i *Client) send(ctx context.Context, method, path string, payload []byte) (int, []byte, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, i.URL+path, bytes.NewReader(payload))
	if err != nil {
		return 0, nil, err
	}
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-OpenStack-Ironic-API-Version", apiVersion)
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	return reply.StatusCode, text, err
}

// poll returns when done says so or fails, or when Ironic has exited.
func (i *Client) poll(ctx context.Context, what string, done func() (bool, error)) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var exited <-chan struct{}
	if i.process != nil {
		exited = i.process.Exited()
	}
	for pause := firstPoll; ; pause = min(2*pause, slowestPoll) {
		if finished, err := done(); finished || err != nil {
			return err
		}
		select {
		case <-time.After(pause):
		case <-exited:
			return fmt.Errorf("waiting for %s: Ironic exited with status %d", what, i.process.ExitCode())
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w", what, ctx.Err())
		}
	}
}
