package machine

import (
	"maps"
	"time"
)

// Settings are the current values of a registry's attributes.
type Settings struct {
	Registry *Registry

	state *State
	// changed holds only what differs from the registry, and is replaced rather
	// than edited, so that many machines can start from one map.
	changed Values
}

// Current returns a copy of every value but the passwords.
func (s *Settings) Current() Values {
	values := Values{}
	for name, attribute := range s.Registry.all() {
		if value := s.value(name); attribute.Type != Password && value != nil {
			values[name] = value
		}
	}
	return values
}

func (s *Settings) value(name string) any {
	if value, ok := s.changed[name]; ok {
		return value
	}
	return s.Registry.all()[name].Default
}

// Set changes values at once. They must have come from the registry's Check or
// Parse.
func (s *Settings) Set(values Values) {
	changed := Values{}
	maps.Copy(changed, s.changed)
	maps.Copy(changed, values)
	s.changed = changed
	s.state.touch()
}

// BIOS is a host's firmware and its settings.
type BIOS struct {
	Settings
	Version string
	// StagedVersion replaces Version at the next boot.
	StagedVersion string
	// AppliedAt is when a boot last applied pending values.
	AppliedAt time.Time
	// Job is the task that will apply the pending values, if there is one.
	Job *Task

	pending  Values
	needsJob bool
}

// Pending returns a copy of the values that wait for a boot and differ from the
// current ones, without the passwords.
func (b *BIOS) Pending() Values {
	values := Values{}
	for name, value := range b.pending {
		if b.Registry.all()[name].Type != Password && value != b.value(name) {
			values[name] = value
		}
	}
	return values
}

// Stage takes checked values from a client. Those that need no reboot take
// effect at once, and the others wait for one.
func (b *BIOS) Stage(values Values) {
	for name, value := range values {
		switch {
		case b.Registry.all()[name].Immediate:
			b.Set(Values{name: value})
		case value == b.value(name):
			delete(b.pending, name)
		default:
			put(&b.pending, name, value)
		}
	}
	b.state.touch()
}

// StageDefaults schedules a return of every writable attribute to its default.
func (b *BIOS) StageDefaults() {
	defaults := Values{}
	for name, attribute := range b.Registry.all() {
		if !attribute.ReadOnly {
			defaults[name] = attribute.Default
		}
	}
	b.Stage(defaults)
	if b.needsJob {
		b.Schedule()
	}
}

// Schedule returns the job that applies the pending values at the next boot,
// and makes it if there is none.
func (b *BIOS) Schedule() *Task {
	if b.Job == nil {
		b.Job = b.state.Tasks.add(ConfigureBIOS, Scheduled)
	}
	return b.Job
}

// Discard drops the pending values and their job.
func (b *BIOS) Discard() {
	b.pending = nil
	b.endJob(Cancelled)
	b.state.touch()
}

func (b *BIOS) boot() {
	if b.StagedVersion != "" {
		b.Version, b.StagedVersion = b.StagedVersion, ""
	}
	if b.needsJob && b.Job == nil {
		return
	}
	if len(b.pending) > 0 {
		b.Set(b.pending)
		b.pending, b.AppliedAt = nil, b.state.Now()
	}
	b.endJob(Completed)
}

func (b *BIOS) endJob(outcome TaskState) {
	if b.Job != nil {
		b.state.Tasks.end(b.Job, outcome)
		b.Job = nil
	}
}
