package redfishsim

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"sync"
	"sync/atomic"

	"github.com/bmclab-dev/bmclab/redfishsim/internal/tcp"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
	"github.com/bmclab-dev/bmclab/redfishsim/service"
)

// BMC is one running BMC. Its methods act behind the clients' backs, as someone
// in the machine room would, and leave nothing in the journal.
type BMC struct {
	fleet     *Fleet
	name      string
	spec      Spec // with its defaults
	model     *service.Model
	service   *service.Service
	firmware  *firmwareRules
	listener  *tcp.Listener
	outbox    outbox
	openConns atomic.Int64
	unplugged atomic.Bool
	network   atomic.Pointer[string]
	// announced is the last state given to OnChange. The machine's lock guards it.
	announced State

	// ctx ends when the BMC stops.
	ctx  context.Context
	stop func() error
}

// newBMC returns a BMC that listens, but does not accept yet. The caller holds f.mu.
func (f *Fleet) newBMC(spec Spec) (*BMC, error) {
	if f.byName[spec.Name] != nil {
		return nil, ErrExists
	}
	model, err := f.catalog.check(spec)
	if err != nil {
		return nil, err
	}
	config := spec.config()
	spec.Username, spec.Password, spec.Profile = config.Username, config.Password, cmp.Or(spec.Profile, profile.Default)
	b := &BMC{fleet: f, name: spec.Name, spec: spec, model: model}
	if b.firmware, err = newFirmwareRules(model.Profile(), &f.options); err != nil {
		return nil, err
	}
	if err := b.startService(config); err != nil {
		return nil, err
	}
	addr, err := ParseAddr(cmp.Or(spec.Addr, DefaultAddr))
	if err != nil {
		return nil, err
	}
	if b.listener, err = tcp.Listen(addr); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(f.ctx)
	b.ctx, b.stop = ctx, sync.OnceValue(func() error {
		cancel()
		b.service.Machine().Close()
		return b.listener.Close()
	})
	return b, nil
}

func (b *BMC) startService(config service.Config) (err error) {
	options := &b.fleet.options
	config.Seed, config.Clock, config.TimeScale = options.Seed, options.Clock, options.TimeScale
	config.Deliver = func(delivery service.Delivery) {
		if !b.unplugged.Load() {
			b.post(delivery)
		}
	}
	if options.OnChange != nil {
		config.Changed = b.announce
	}
	if options.OnBoot != nil {
		config.Booted = func(system int, from machine.Stage) {
			host := b.service.Host(system)
			options.OnBoot(Boot{
				BMC: b.name, System: system, URI: host.URI, UUID: host.UUID, HidesUUID: host.HidesUUID, MAC: host.MAC,
				Network: from == machine.Network,
			})
		}
	}
	if b.service, err = b.model.New(config); err == nil && options.OnChange != nil {
		b.announced = b.State()
	}
	return err
}

// Name returns the name in the BMC's spec.
func (b *BMC) Name() string { return b.name }

// Spec returns what the BMC was started from.
func (b *BMC) Spec() Spec { return b.spec }

// Addr returns the address that the BMC listens on.
func (b *BMC) Addr() netip.AddrPort { return b.listener.Addr() }

// URL returns the BMC's scheme, host and port, such as https://127.0.0.1:8000.
// For a BMC that listens on every interface, the host is loopback.
func (b *BMC) URL() string {
	addr := b.Addr()
	if addr.Addr().IsUnspecified() {
		addr = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), addr.Port())
	}
	if b.fleet.options.PlainHTTP {
		return "http://" + addr.String()
	}
	return "https://" + addr.String()
}

// MAC returns the address of the BMC's own interface.
func (b *BMC) MAC() string { return b.service.MAC() }

// Username returns the name of the administrator that the BMC started with.
func (b *BMC) Username() string { return b.spec.Username }

// Password returns the password that the administrator started with.
func (b *BMC) Password() string { return b.spec.Password }

// PowerOn switches a host on, if it is off.
func (b *BMC) PowerOn(system int) error { return b.reset(system, machine.ResetOn) }

// PowerOff cuts a host's power.
func (b *BMC) PowerOff(system int) error { return b.reset(system, machine.ForceOff) }

// Reboot restarts a host, or switches it on if it is off.
func (b *BMC) Reboot(system int) error { return b.reset(system, machine.ForceRestart) }

// SetBIOS changes attributes at once, as in the setup screen.
func (b *BMC) SetBIOS(system int, values map[string]string) error {
	return b.withSystem(system, func(host *machine.System) error {
		parsed, err := host.BIOS.Registry.Parse(values)
		if err == nil {
			host.BIOS.Set(parsed)
		}
		return err
	})
}

// ResetManager restarts the BMC itself, as over SSH.
func (b *BMC) ResetManager() {
	b.service.Machine().Do(func(s *machine.State) { s.Manager.Reset() })
}

func (b *BMC) reset(system int, kind machine.ResetType) error {
	return b.withSystem(system, func(host *machine.System) error { return host.Reset(kind) })
}

func (b *BMC) withSystem(index int, f func(*machine.System) error) (err error) {
	b.service.Machine().Do(func(s *machine.State) {
		if index < 0 || index >= len(s.Systems) {
			err = fmt.Errorf("there is no system %d: they are numbered 0 to %d", index, len(s.Systems)-1)
			return
		}
		err = f(s.Systems[index])
	})
	if err != nil {
		return fmt.Errorf("BMC %q: %w", b.name, err)
	}
	return nil
}

// offline reports whether the BMC is restarting or unplugged.
func (b *BMC) offline() (down bool) {
	b.service.Machine().Do(func(s *machine.State) { down = s.Manager.Down })
	return down || b.unplugged.Load()
}
