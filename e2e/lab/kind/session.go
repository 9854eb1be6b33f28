package kind

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// hangUpTimeout is how long an agent gets to end by itself.
const hangUpTimeout = 10 * time.Second

// session is the lab's line to an agent in a container.
type session struct {
	container  string
	client     *http.Client
	complaints supervise.Tail
	// hangUp ends the agent, and waits for it.
	hangUp func()
}

// startAgent runs a command of the engine that leads to an agent's input and output.
func startAgent(engine engine, container string, args ...string) (*session, error) {
	ctx, kill := context.WithCancel(context.Background())
	s, command := &session{container: container}, engine.command(ctx, args...)
	command.Stderr, command.WaitDelay = &s.complaints, time.Second
	var output io.Reader
	input, err := command.StdinPipe()
	if err == nil {
		output, err = command.StdoutPipe()
	}
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	s.client = agent.Connect(output, input)
	s.hangUp = func() {
		defer kill()
		defer time.AfterFunc(hangUpTimeout, kill).Stop()
		// The container is removed next, however its agent ended.
		_ = errors.Join(input.Close(), command.Wait())
	}
	return s, nil
}

// call adds the container, and what its agent or the engine printed, to an error.
func call[Request, Reply any](ctx context.Context, s *session, method agent.Method[Request, Reply], request Request) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	reply, err := method.Call(ctx, s.client, request)
	if err == nil {
		return reply, nil
	}
	if printed := s.complaints.String(); printed != "" {
		err = fmt.Errorf("%w. It printed:\n%s", err, supervise.Excerpt(printed))
	}
	return reply, fmt.Errorf("the agent in %s: %w", s.container, err)
}

func tell[Request any](ctx context.Context, s *session, method agent.Method[Request, agent.Nothing], request Request) error {
	_, err := call(ctx, s, method, request)
	return err
}
