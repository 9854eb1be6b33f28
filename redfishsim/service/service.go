// Package service speaks the Redfish protocol on behalf of a machine.
//
// A [Model] is a tree of resources, from a profile or from a capture, with live
// behaviour bound to the resources that have any. Many BMCs share one model;
// each is a [Service], which adds a machine and an identity.
package service

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/clock"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// Config is what sets one BMC apart from the others of its model.
type Config struct {
	// Name and Seed decide every serial number, UUID and MAC address.
	Name string
	Seed int64

	Username, Password string
	Power              machine.Power
	// The versions default to the model's.
	BIOSVersion, FirmwareVersion string
	BIOS                         map[string]string

	Clock     clock.Clock
	TimeScale float64

	// Changed and Booted are the machine's hooks, and may be nil.
	Changed func(*machine.State)
	Booted  func(system int, from machine.Stage)
	// Deliver is given each event for each subscriber, and must not block.
	Deliver func(Delivery)
}

// Service is one BMC.
type Service struct {
	model    *Model
	machine  *machine.Machine
	hardware hardware
	// cache keeps the latest views of the resources that clients poll. The
	// machine's lock guards it.
	cache map[*resource]view
}

// New returns a running BMC of this model.
func (m *Model) New(config Config) (*Service, error) {
	systems, err := m.systemConfigs(config)
	if err != nil {
		return nil, err
	}
	s := &Service{model: m, hardware: hardware{first: newIdentity(config.Seed, config.Name)}}
	hooks := machine.Hooks{Changed: config.Changed, Booted: config.Booted}
	if deliver := config.Deliver; deliver != nil {
		hooks.Event = func(to machine.Subscription, event machine.Event) {
			if delivery, wanted := m.delivery(to, event); wanted {
				deliver(delivery)
			}
		}
	}
	s.machine = machine.New(machine.Config{
		Systems:         systems,
		FirmwareVersion: cmp.Or(config.FirmwareVersion, m.manager.firmwareVersion),
		Username:        config.Username, Password: config.Password,
		Accounts: m.accounts, Sessions: m.sessions, Timing: m.profile.Timing, Updates: m.profile.Update.Policy,
		TimeScale: cmp.Or(config.TimeScale, m.profile.InstantScale),
		Clock:     config.Clock, Hooks: hooks,
	})
	return s, nil
}

// Check reports what [Model.New] would refuse.
func (m *Model) Check(config Config) error {
	_, err := m.systemConfigs(config)
	return err
}

func (m *Model) systemConfigs(config Config) ([]machine.SystemConfig, error) {
	systems := make([]machine.SystemConfig, len(m.systems))
	// A capture may list, beside the host, a system that has no BIOS, such as a GPU baseboard.
	anyBIOS := slices.ContainsFunc(m.systems, func(s boundSystem) bool { return s.config.Registry != nil })
	if len(m.systems) == 0 && len(config.BIOS) > 0 {
		return nil, errors.New("bios: this BMC has no system")
	}
	for i, system := range m.systems {
		texts := config.BIOS
		if anyBIOS && system.config.Registry == nil {
			texts = nil
		}
		values, err := system.config.Registry.Parse(texts)
		if err != nil {
			return nil, fmt.Errorf("bios: %w", err)
		}
		if len(values) > 0 {
			values = system.config.Registry.Apply(nil, values)
		}
		systems[i] = system.config
		systems[i].Power, systems[i].BIOS = config.Power, values
		systems[i].BIOSVersion = cmp.Or(config.BIOSVersion, system.config.BIOSVersion)
	}
	return systems, nil
}

// Machine returns the state behind the service.
func (s *Service) Machine() *machine.Machine { return s.machine }

// MAC returns the address of the BMC's own interface.
func (s *Service) MAC() string { return s.identity().mac(s.model.manager.macLabel) }

// Host is how one system is known.
type Host struct {
	URI, UUID string
	// MAC is that of its first interface.
	MAC string
	// HidesUUID means that Redfish shows no UUID for it.
	HidesUUID bool
}

// Host describes the system with that index.
func (s *Service) Host(index int) Host {
	system, id := s.model.systems[index], s.identity()
	return Host{URI: system.uri, UUID: id.uuid(system.uuidLabel), MAC: id.mac(system.macLabel), HidesUUID: system.hidesUUID}
}

// MarkDelivered records whether the token in a reply reached its client.
func (s *Service) MarkDelivered(reply *Response, delivered bool) {
	s.machine.Do(func(state *machine.State) {
		if slices.Contains(state.Sessions.All, reply.session) {
			state.Sessions.SetDelivered(reply.session, delivered)
		}
	})
}
