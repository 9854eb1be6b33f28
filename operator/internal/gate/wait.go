package gate

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Polls begin fast, since most answers come at once, and slow down for what takes minutes.
const (
	firstPoll   = 100 * time.Millisecond
	slowestPoll = 2 * time.Second
)

// readAttempts is how often a read is tried, so that a run outlasts the restart of an API.
const readAttempts = 8

// ErrLocked means that the owner has refused a request because it is at work on the node.
var ErrLocked = errors.New("the node is locked")

// timeoutError says what was still awaited when a time limit ended.
type timeoutError struct {
	limit   time.Duration
	awaited string
}

func (e timeoutError) Error() string {
	return fmt.Sprintf("gave up after %s of waiting for %s", e.limit.Round(time.Second), e.awaited)
}

// await calls look until that fails or awaits nothing more. Each new thing that is awaited is passed to say.
func await(ctx context.Context, limit time.Duration, say func(string), look func() (awaited string, err error)) error {
	deadline, said := time.Now().Add(limit), ""
	for pause := firstPoll; ; pause = min(pause*3/2, slowestPoll) {
		awaited, err := look()
		switch {
		case err != nil || awaited == "":
			return err
		case !time.Now().Before(deadline):
			return timeoutError{limit, awaited}
		case awaited != said:
			said = awaited
			say("waiting for " + awaited)
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// awaitOperator is [await], but a firmware update has a limit of its own, and the other begins anew after it.
func (w *work) awaitOperator(ctx context.Context, limit time.Duration, look func() (awaited string, slow bool, err error)) error {
	for forUpdate := false; ; forUpdate = !forUpdate {
		patience, switched := limit, false
		if forUpdate {
			patience = w.UpdateTimeout
		}
		err := await(ctx, patience, w.say, func() (string, error) {
			awaited, slow, err := look()
			if switched = awaited != "" && slow != forUpdate; switched {
				return "", err
			}
			return awaited, err
		})
		if err != nil || !switched {
			return err
		}
	}
}

// retry repeats a request that is safe to repeat, while its error is one that may pass.
func retry(ctx context.Context, mayPass func(error) bool, request func() error) error {
	for attempt, pause := 1, firstPoll; ; attempt, pause = attempt+1, pause*2 {
		err := request()
		if err == nil || !mayPass(err) || attempt == readAttempts || sleep(ctx, pause) != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
