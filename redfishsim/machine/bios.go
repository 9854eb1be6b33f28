package machine

import "time"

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

func (s *Settings) value(name string) any { return s.Registry.valueIn(s.changed, name) }

// Effects returns what the dependencies make of the current values.
func (s *Settings) Effects() Effects { return s.Registry.Effects(s.changed) }

// Check returns the values of a client's request as they would be stored, and
// why the others cannot be written. Dependencies see the request as carried out.
func (s *Settings) Check(request Values) (accepted Values, refused map[string]error) {
	return s.Registry.checkRequest(s.changed, request)
}

// Set changes values at once, and those that dependencies force as a result.
// They must have come from a Check or from Parse.
func (s *Settings) Set(values Values) {
	s.changed = s.Registry.Apply(s.changed, values)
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

	// pending is valid once the registry's staged values have been taken into it.
	pending     Values
	stagedTaken bool
	needsJob    bool
}

// waiting returns the pending values. A value that was set in place of a staged one cancels it.
func (b *BIOS) waiting() Values {
	if !b.stagedTaken && b.Registry != nil {
		b.stagedTaken = true
		for name, value := range b.Registry.Staged {
			if _, set := b.changed[name]; !set {
				put(&b.pending, name, value)
			}
		}
	}
	return b.pending
}

// Check is [Settings.Check], with the pending values taken as applied.
func (b *BIOS) Check(request Values) (accepted Values, refused map[string]error) {
	return b.Registry.checkRequest(b.Registry.apply(b.changed, b.waiting(), nil), request)
}

// Pending returns a copy of the values that wait for a boot and differ from the
// current ones, without the passwords.
func (b *BIOS) Pending() Values {
	values := Values{}
	for name, value := range b.waiting() {
		if b.Registry.all()[name].Type != Password && value != b.value(name) {
			values[name] = value
		}
	}
	return values
}

// Stage takes checked values from a client. Those that need no reboot take
// effect at once, and the others wait for one.
func (b *BIOS) Stage(values Values) {
	pending, immediate := overlay(b.waiting(), nil), Values{}
	for name, value := range values {
		switch {
		case b.Registry.all()[name].Immediate:
			immediate[name] = value
		case value == b.value(name):
			delete(pending, name)
		default:
			pending[name] = value
		}
	}
	b.pending = pending
	b.Set(immediate)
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
	b.pending, b.stagedTaken = nil, true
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
	if len(b.waiting()) > 0 {
		b.changed = b.Registry.apply(b.changed, b.pending, nil)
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
