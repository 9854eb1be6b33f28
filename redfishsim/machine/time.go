package machine

import "time"

// Milestone is a moment in a machine's life that a rule can refer to.
type Milestone string

// The milestones.
const (
	Started      Milestone = "start"
	Booted       Milestone = "boot"
	ManagerReset Milestone = "managerReset"
	Updated      Milestone = "update"
)

// Milestones returns every milestone.
func Milestones() []Milestone { return []Milestone{Started, Booted, ManagerReset, Updated} }

func (s *State) reach(m Milestone) { put(&s.milestones, m, s.Now()) }

// Reached reports whether m has ever happened.
func (s *State) Reached(m Milestone) bool {
	_, ok := s.milestones[m]
	return ok
}

// ReachedWithin reports whether m last happened less than the lifelike
// duration d ago.
func (s *State) ReachedWithin(m Milestone, d time.Duration) bool {
	return s.Reached(m) && s.Now().Sub(s.milestones[m]) < s.scale(d)
}

func (s *State) scale(d time.Duration) time.Duration {
	return time.Duration(float64(d) * s.config.TimeScale)
}

type timer struct{ stop func() }

// after runs f when the lifelike duration d has passed, which may be at once.
// The timer is stored in slot, and takes the place of the one that was there.
func (s *State) after(slot **timer, d time.Duration, f func()) {
	s.cancel(*slot)
	if d = s.scale(d); d <= 0 {
		f()
		return
	}
	*slot = s.schedule(d, f)
}

// schedule runs f, with the machine locked, after exactly d.
func (s *State) schedule(d time.Duration, f func()) *timer {
	if s.closed {
		return nil
	}
	t, m := &timer{}, s.machine
	put(&s.timers, t, struct{}{})
	t.stop = s.config.Clock.AfterFunc(d, func() {
		m.Do(func(s *State) {
			// The timer may have been cancelled while this waited for the lock.
			if _, live := s.timers[t]; live {
				delete(s.timers, t)
				f()
			}
		})
	})
	return t
}

func (s *State) cancel(t *timer) {
	if _, live := s.timers[t]; live {
		t.stop()
		delete(s.timers, t)
	}
}

func (s *State) stopTimers() {
	for t := range s.timers {
		s.cancel(t)
	}
}
