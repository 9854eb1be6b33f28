package lab

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// stopTimeout is how long a process gets to stop before it is killed, as a pod does by default.
const stopTimeout = 30 * time.Second

// isCleanStop accepts death by SIGTERM itself, and a status that the backend could not learn.
func isCleanStop(code int) bool { return code <= 0 || code == 128+int(syscall.SIGTERM) }

// run is one process of a replica, with the record of what the lab did to it.
type run struct {
	Process
	sender string
	ended  chan struct{}

	mu       sync.Mutex // guards the fields below
	history  history.Process
	intended history.Ending
}

func watchRun(process Process, sender string, args []string, started time.Time) *run {
	r := &run{
		Process: process, sender: sender, ended: make(chan struct{}),
		history: history.Process{
			Sender: sender, Life: history.Span{From: started}, Flags: flagNames(args),
			RenewDeadline:   flagValue(args, "leader-elect-renew-deadline", time.ParseDuration),
			FirmwareTimeout: flagValue(args, "firmware-timeout", time.ParseDuration),
			DefaultRetries:  flagValue(args, "default-failed-auto-retry-count", strconv.Atoi),
		},
	}
	go func() {
		defer close(r.ended)
		code := r.ExitCode()
		r.mu.Lock()
		defer r.mu.Unlock()
		r.history.Life.Until = time.Now()
		r.history.Ending = r.intended
		if r.intended == "" || r.history.Hung || r.intended == history.Stopped && !isCleanStop(code) {
			r.history.Ending = history.Crashed
			r.history.Farewell = fmt.Sprintf("status %d. It printed:\n%s", code, supervise.Excerpt(r.Output()))
		}
	}()
	return r
}

func (r *run) record() history.Process {
	r.mu.Lock()
	defer r.mu.Unlock()
	record := r.history
	record.Pauses = slices.Clone(record.Pauses)
	return record
}

func (r *run) isRunning() bool {
	select {
	case <-r.Exited():
		<-r.ended
		return false
	default:
		return true
	}
}

func (r *run) isPaused() bool {
	_, paused := r.record().PausedSince()
	return paused
}

func (r *run) pause() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.history.Pauses = append(r.history.Pauses, history.Span{From: time.Now()})
	r.Pause()
}

func (r *run) resume() {
	r.Resume()
	r.endPause()
}

func (r *run) endPause() {
	if r.isPaused() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.history.Pauses[len(r.history.Pauses)-1].Until = time.Now()
	}
}

func (r *run) intend(ending history.Ending) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.intended = ending
	if r.history.Asked.IsZero() {
		r.history.Asked = time.Now()
	}
}

func (r *run) kill() {
	r.intend(history.Killed)
	r.Kill()
	<-r.ended
	r.endPause()
}

// stopAll asks the processes to stop, and kills those that do not. A paused one is killed
// at once: waking it would let it act at a moment that the scenario did not choose.
func stopAll(ctx context.Context, runs []*run) {
	var stopping sync.WaitGroup
	for _, r := range runs {
		if !r.isRunning() {
			continue
		}
		stopping.Go(func() {
			if r.isPaused() {
				r.kill()
				return
			}
			r.intend(history.Stopped)
			r.Terminate()
			select {
			case <-r.ended:
			case <-ctx.Done():
				r.kill()
			case <-time.After(stopTimeout):
				r.mu.Lock()
				r.history.Hung = true
				r.mu.Unlock()
				r.kill()
			}
		})
	}
	stopping.Wait()
}
