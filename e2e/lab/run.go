package lab

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// stopTimeout is how long a process gets to stop before it is killed.
const stopTimeout = 15 * time.Second

// run is one process of a replica, with the record of what the lab did to it.
type run struct {
	Process
	sender  string
	elected bool
	ended   chan struct{}

	mu       sync.Mutex // guards the fields below
	history  history.Process
	intended history.Ending
}

func watchRun(process Process, sender string, elected bool, started time.Time) *run {
	r := &run{
		Process: process, sender: sender, elected: elected, ended: make(chan struct{}),
		history: history.Process{Sender: sender, Life: history.Span{From: started}},
	}
	go func() {
		defer close(r.ended)
		code := r.ExitCode()
		r.mu.Lock()
		defer r.mu.Unlock()
		r.history.Life.Until = time.Now()
		switch {
		case r.intended != "":
			r.history.Ending = r.intended
		case r.elected && len(r.history.Pauses) > 0:
			r.history.Ending = history.Deposed
		default:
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
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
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
			}
		})
	}
	stopping.Wait()
}
