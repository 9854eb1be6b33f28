package fault

import (
	"cmp"
	"errors"

	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// Change is what a rule does to a BMC's state. It describes firmware that accepts a
// request and then does something else. It acts on the system that the request concerns, or else the first.
type Change struct {
	// Boot replaces the boot settings that it names.
	Boot BootChange `yaml:"boot,omitempty"`
	// DiscardBIOS drops the pending BIOS values and their job.
	DiscardBIOS bool `yaml:"discardBios,omitempty"`
	// Reset changes the host's power, as a request of that ResetType would.
	Reset machine.ResetType `yaml:"reset,omitempty"`
	// EndSessions closes every session.
	EndSessions bool `yaml:"endSessions,omitempty"`
	// Restart restarts the BMC.
	Restart bool `yaml:"restart,omitempty"`
}

// BootChange is part of a [machine.Boot]. An empty field is left as it is.
type BootChange struct {
	Override machine.Override `yaml:"override,omitempty"`
	Target   string           `yaml:"target,omitempty"`
	Mode     string           `yaml:"mode,omitempty"`
}

func (c *Change) validate() error {
	if c == nil {
		return nil
	}
	if *c == (Change{}) {
		return errors.New("then changes nothing: give boot, discardBios, reset, endSessions or restart")
	}
	return errors.Join(
		oneOf("override", c.Boot.Override, []machine.Override{machine.Disabled, machine.Once, machine.Continuous}),
		oneOf("mode", c.Boot.Mode, []string{"UEFI", "Legacy"}),
		oneOf("reset", c.Reset, machine.ResetTypes()),
	)
}

// Apply changes the machine at which a request arrived.
func (c *Change) Apply(a *Arrival) {
	a.Machine.Do(func(s *machine.State) {
		if host := a.host(s); host != nil {
			c.applyToHost(host)
		}
		if c.EndSessions {
			s.EndSessions()
		}
		if c.Restart {
			s.Manager.Reset()
		}
	})
}

func (c *Change) applyToHost(host *machine.System) {
	if c.Boot != (BootChange{}) {
		boot := host.Boot
		boot.Override, boot.Target = cmp.Or(c.Boot.Override, boot.Override), cmp.Or(c.Boot.Target, boot.Target)
		boot.Mode = cmp.Or(c.Boot.Mode, boot.Mode)
		host.SetBoot(boot)
	}
	if c.DiscardBIOS {
		host.BIOS.Discard()
	}
	if c.Reset != "" {
		_ = host.Reset(c.Reset) // validate has checked the type
	}
}
