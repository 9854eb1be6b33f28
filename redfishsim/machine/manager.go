package machine

import (
	"maps"
	"slices"
	"time"
)

// Manager is the BMC itself.
type Manager struct {
	FirmwareVersion string
	// Down is true while the BMC restarts.
	Down bool
	// LastReset is zero until the first restart.
	LastReset time.Time

	state    *State
	settings map[*Registry]*Settings
	restart  *timer
	// clockSetTo is what the clock was set to at the moment clockSetAt. It is zero until then.
	// A time.Duration could not hold the difference to every date.
	clockSetTo, clockSetAt time.Time
}

// Now returns the time as the BMC shows it. Timeouts go by [State.Now].
func (m *Manager) Now() time.Time {
	if m.clockSetTo.IsZero() {
		return m.state.Now()
	}
	return m.clockSetTo.Add(m.state.Now().Sub(m.clockSetAt))
}

// SetClock sets the time that the BMC shows, which runs on from there.
func (m *Manager) SetClock(now time.Time) {
	m.clockSetTo, m.clockSetAt = now, m.state.Now()
	m.state.Logs.Record(ManagerLog, ClockSet, "")
}

// Settings returns the values of one of the BMC's sets of attributes.
func (m *Manager) Settings(registry *Registry) *Settings {
	if m.settings[registry] == nil {
		put(&m.settings, registry, &Settings{Registry: registry, state: m.state})
	}
	return m.settings[registry]
}

// Reset restarts the BMC. Its sessions end, and its hosts are not disturbed.
// An image that is being written is lost, and one that is staged for the BMC is installed.
func (m *Manager) Reset() {
	s := m.state
	s.Tasks.managerRestarts()
	s.EndSessions()
	s.Events.severStreams()
	m.Down, m.LastReset = true, m.Now()
	s.Logs.Record(ManagerLog, ManagerRestarted, "")
	s.after(&m.restart, s.config.Timing.ManagerReset, func() {
		m.Down = false
		s.reach(ManagerReset)
		s.touch()
	})
}

// Defaults says what a return to the factory settings covers.
type Defaults struct {
	// Accounts puts back the first administrator alone, with the password that it started with.
	Accounts bool
	// Resources lists those whose stored properties are forgotten.
	Resources []string
}

// ResetToDefaults drops the BMC's attributes, subscriptions, virtual media, clock and session
// timeout, and restarts it. Its firmware, its logs and its hosts' settings stay.
func (m *Manager) ResetToDefaults(defaults Defaults) {
	s := m.state
	if defaults.Accounts {
		s.Accounts = newAccounts(s)
	}
	maps.DeleteFunc(s.properties, func(resource string, _ map[string]any) bool {
		return slices.Contains(defaults.Resources, resource)
	})
	s.Events.severStreams()
	s.Events.Subscriptions, s.media, s.Sessions.Policy = nil, nil, s.config.Sessions
	m.settings, m.clockSetTo = nil, time.Time{}
	s.Logs.Record(ManagerLog, DefaultsRestored, "")
	m.Reset()
}

// Slot names a virtual drive. A system and the manager that show a drive with
// the same id show the same drive.
type Slot struct {
	System int
	ID     string
}

// Media is what a virtual drive holds. The image is never fetched.
type Media struct {
	Image                    string
	Inserted, WriteProtected bool
}

// Media returns what is in a virtual drive.
func (s *State) Media(slot Slot) Media { return s.media[slot] }

// SetMedia fills a virtual drive, or empties it if media is zero.
func (s *State) SetMedia(slot Slot, media Media) {
	switch was := s.media[slot]; {
	case media.Inserted && (!was.Inserted || was.Image != media.Image):
		s.Logs.Record(slot.System, MediaInserted, slot.ID)
	case was.Inserted && !media.Inserted:
		s.Logs.Record(slot.System, MediaEjected, slot.ID)
	}
	put(&s.media, slot, media)
	s.touch()
}
