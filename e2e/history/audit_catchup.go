package history

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
)

// settlingTime is how long the writes that a replica sent whole before its pause get to finish.
// It is well under a lease, so that the next step can still come before a successor does.
const settlingTime = time.Second

// CatchUp returns the calls that the API server had received by now, once every write among them is complete.
// A client has its reply before the log does, so reading the log as it stands would miss writes.
//
// A paused process may have sent only half of a write, which cannot finish until it resumes.
// Such a call is returned without a Status, and a later CatchUp has its result.
func (a *AuditLog) CatchUp(ctx context.Context, admin *rest.Config, processes ...Process) (calls []Call, gaps []string, err error) {
	server, err := discovery.NewDiscoveryClientForConfig(admin)
	if err != nil {
		return nil, nil, err
	}
	// The log is written in order, so every call received before the mark precedes it.
	mark := rand.Text()
	if err := server.RESTClient().Get().AbsPath("/version").Param(markParameter, mark).Do(ctx).Error(); err != nil {
		return nil, nil, fmt.Errorf("the API server does not answer: %w", err)
	}
	received := -1
	complete := caughtUp(ctx, func() bool {
		a.mu.Lock()
		defer a.mu.Unlock()
		if a.marks[mark] {
			delete(a.marks, mark)
			received = len(a.calls)
		}
		return received >= 0 && !a.awaitsWrite(received, processes)
	})
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	if !complete {
		a.gaps, received = append(a.gaps, fmt.Sprintf("the audit log did not catch up within %s", catchUpTimeout)), len(a.calls)
	}
	return slices.Clone(a.calls[:received]), slices.Clone(a.gaps), nil
}

// awaitsWrite reports whether a write among the first n calls is unfinished, and can be expected to finish.
func (a *AuditLog) awaitsWrite(n int, processes []Process) bool {
	for _, index := range a.unfinished {
		if call := a.calls[index]; index < n && call.IsWrite() && !isStalled(call, processes) {
			return true
		}
	}
	return false
}

func isStalled(call Call, processes []Process) bool {
	return slices.ContainsFunc(processes, func(process Process) bool {
		since, paused := process.PausedSince()
		return process.Sender == call.From && paused && time.Since(since) > settlingTime
	})
}
