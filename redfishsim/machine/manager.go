package machine

import "time"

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
}

// Settings returns the values of one of the BMC's sets of attributes.
func (m *Manager) Settings(registry *Registry) *Settings {
	if m.settings[registry] == nil {
		put(&m.settings, registry, &Settings{Registry: registry, state: m.state})
	}
	return m.settings[registry]
}

// Reset restarts the BMC. Its sessions end, and its hosts are not disturbed.
func (m *Manager) Reset() {
	s := m.state
	for len(s.Sessions.All) > 0 {
		s.Sessions.Close(s.Sessions.All[0])
	}
	m.Down, m.LastReset = true, s.Now()
	s.touch()
	s.after(&m.restart, s.config.Timing.ManagerReset, func() {
		m.Down = false
		s.reach(ManagerReset)
		s.touch()
	})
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
	put(&s.media, slot, media)
	s.touch()
}
