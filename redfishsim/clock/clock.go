// Package clock is the simulator's source of time. Tests pass a [Manual] clock
// so that a slow BMC need not mean a slow test.
package clock

import (
	"slices"
	"sync"
	"time"
)

// Clock tells the time and schedules calls.
type Clock interface {
	Now() time.Time
	// AfterFunc calls f once d has passed, unless stop is called first.
	AfterFunc(d time.Duration, f func()) (stop func())
}

// Wall is the real clock.
type Wall struct{}

// Now returns the current time.
func (Wall) Now() time.Time { return time.Now() }

// AfterFunc calls f in a goroutine of its own once d has passed.
func (Wall) AfterFunc(d time.Duration, f func()) (stop func()) {
	timer := time.AfterFunc(d, f)
	return func() { timer.Stop() }
}

// Manual is a clock that moves only when it is told to.
type Manual struct {
	mu     sync.Mutex // guards now and alarms
	now    time.Time
	alarms []*alarm // earliest first
}

type alarm struct {
	at   time.Time
	ring func()
}

// NewManual returns a clock that stands at start.
func NewManual(start time.Time) *Manual { return &Manual{now: start} }

// Now returns the time at which the clock stands.
func (m *Manual) Now() time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.now
}

// AfterFunc has [Manual.Advance] call f once d has passed.
func (m *Manual) AfterFunc(d time.Duration, f func()) (stop func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	added := &alarm{at: m.now.Add(d), ring: f}
	m.alarms = append(m.alarms, added)
	slices.SortStableFunc(m.alarms, func(a, b *alarm) int { return a.at.Compare(b.at) })
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.alarms = slices.DeleteFunc(m.alarms, func(a *alarm) bool { return a == added })
	}
}

// Advance moves the clock forward. It returns after making, in order, every
// call that falls due, including those scheduled on the way.
func (m *Manual) Advance(d time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	end := m.now.Add(d)
	for len(m.alarms) > 0 && !m.alarms[0].at.After(end) {
		due := m.alarms[0]
		m.alarms, m.now = m.alarms[1:], due.at
		m.mu.Unlock()
		due.ring()
		m.mu.Lock()
	}
	m.now = end
}
