// Package machine is the state of one BMC and its hosts, and the rules by which
// it changes. It knows nothing of HTTP.
package machine

import (
	"sync"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/clock"
)

// Config describes a machine as it is first switched on.
type Config struct {
	Systems         []SystemConfig
	FirmwareVersion string
	// Username and Password are those of the first administrator.
	Username, Password string
	Accounts           AccountPolicy
	Sessions           SessionPolicy
	Updates            UpdatePolicy
	Timing             Timing
	// TimeScale multiplies every duration in Timing.
	TimeScale float64
	Clock     clock.Clock
	Hooks     Hooks
}

// Timing is how long things take in real life.
type Timing struct {
	// PowerOn lasts from the request until the host has power.
	PowerOn time.Duration `yaml:"powerOn"`
	// POST lasts from then until the host boots.
	POST time.Duration `yaml:"post"`
	// Shutdown is the length of a graceful shutdown.
	Shutdown time.Duration `yaml:"shutdown"`
	// PowerOffLag is how long a host still reads On after it was told to stop.
	PowerOffLag time.Duration `yaml:"powerOffLag"`
	// ManagerReset is how long a restarting BMC is off the network.
	ManagerReset time.Duration `yaml:"managerReset"`
	// Update is the length of a firmware update.
	Update time.Duration `yaml:"update"`
}

// Hooks tell the world what a machine does. Any of them may be nil.
type Hooks struct {
	// Changed is called after a change, while the machine is locked.
	Changed func(*State)
	// Booted is called after the machine has been unlocked.
	Booted func(system int, from Stage)
	// Event is called for each subscriber, while the machine is locked. It
	// must not block.
	Event func(Subscription, Event)
}

// Machine guards a [State].
type Machine struct {
	mu    sync.Mutex // guards state and all that it points to
	state State
	// announcing counts the callers of Hooks.Booted, for Close to wait on.
	announcing sync.WaitGroup
}

// State is everything that a machine remembers. It may be used only inside
// [Machine.Do], and changed only through methods.
type State struct {
	Systems  []*System
	Manager  Manager
	Accounts Accounts
	Sessions Sessions
	Events   Events
	Tasks    Tasks
	Logs     Logs
	// Collections holds the volumes, certificates and licences that clients have made and removed.
	Collections Collections

	machine    *Machine
	config     Config
	revision   uint64
	published  uint64
	media      map[Slot]Media
	properties map[string]map[string]any
	milestones map[Milestone]time.Time
	timers     map[*timer]struct{}
	boots      []boot // not yet announced
	closed     bool
}

type boot struct {
	system int
	from   Stage
}

// New returns a running machine.
func New(config Config) *Machine {
	m := &Machine{}
	m.state.start(m, config)
	return m
}

func (s *State) start(m *Machine, config Config) {
	s.Events.severStreams()
	*s = State{machine: m, config: config, revision: s.revision, published: s.published}
	s.Manager = Manager{state: s, FirmwareVersion: config.FirmwareVersion}
	s.Accounts = newAccounts(s)
	s.Sessions = Sessions{state: s, Policy: config.Sessions}
	s.Events = Events{state: s}
	s.Tasks = Tasks{state: s}
	s.Logs = Logs{state: s}
	s.Collections = Collections{state: s}
	for index, system := range config.Systems {
		s.Systems = append(s.Systems, newSystem(s, index, system))
	}
	s.reach(Started)
}

// Do runs f with the machine locked, then calls the hooks that are due.
func (m *Machine) Do(f func(*State)) {
	boots, booted := m.locked(f)
	if len(boots) == 0 {
		return
	}
	defer m.announcing.Done()
	for _, b := range boots {
		booted(b.system, b.from)
	}
}

func (m *Machine) locked(f func(*State)) ([]boot, func(int, Stage)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := &m.state
	f(s)
	s.publish()
	boots := s.boots
	s.boots = nil
	if len(boots) == 0 || s.closed || s.config.Hooks.Booted == nil {
		return nil, nil
	}
	m.announcing.Add(1)
	return boots, s.config.Hooks.Booted
}

// Restore puts the machine back as [New] made it.
func (m *Machine) Restore() {
	m.Do(func(s *State) {
		if !s.closed {
			s.stopTimers()
			s.start(m, s.config)
			s.touch()
		}
	})
}

// Close abandons the transitions in progress, and returns when no hook is
// running.
func (m *Machine) Close() {
	m.Do(func(s *State) {
		s.closed = true
		s.stopTimers()
		s.Events.severStreams()
	})
	m.announcing.Wait()
}

// Revision grows with every change.
func (s *State) Revision() uint64 { return s.revision }

// Now returns the time on the machine's clock.
func (s *State) Now() time.Time { return s.config.Clock.Now() }

func (s *State) touch() { s.revision++ }

func (s *State) publish() {
	if s.published != s.revision && s.config.Hooks.Changed != nil && !s.closed {
		s.config.Hooks.Changed(s)
	}
	s.published = s.revision
}

// Properties returns what has been stored for a resource whose settings, such
// as an asset tag, have no effect on the machine. Do not change the result.
func (s *State) Properties(resource string) map[string]any { return s.properties[resource] }

// SetProperties replaces what [State.Properties] returns for resource.
func (s *State) SetProperties(resource string, values map[string]any) {
	put(&s.properties, resource, values)
	s.touch()
}

// put stores a value in a map that is made on first use, which keeps an idle
// machine small.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
