package bmc

import (
	"slices"
	"sync"
	"time"
)

// LatencyWindow is how many answers a connection remembers the time of.
const LatencyWindow = 6

// latencies has the times that a BMC took for its latest answers. A request that got none is left out, as is any wait
// on the operator's side. It has its own lock, so that reading it need not wait for a slow BMC's turn.
type latencies struct {
	mu     sync.Mutex // guards recent
	recent []time.Duration
}

func (l *latencies) add(took time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.recent = append(l.recent, took)
	l.recent = l.recent[max(0, len(l.recent)-LatencyWindow):]
}

func (l *latencies) list() []time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.recent)
}

// Latencies returns the times of up to [LatencyWindow] of the BMC's latest answers, to any caller. It sends nothing.
func (r Reader) Latencies() []time.Duration { return r.conn.transport.latencies.list() }

// Latencies is [Reader.Latencies], for the code that serves unmanaged hosts.
func (b BIOS) Latencies() []time.Duration { return b.conn.Reader().Latencies() }
