package redfishsim

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// Restart is [BMC.ResetManager], and also ends the connections that are open, as a real restart does.
func (b *BMC) Restart() {
	b.ResetManager()
	b.hangUp()
}

// Unplug takes the BMC off the network: every connection is reset, and no event leaves. Its hosts run on.
func (b *BMC) Unplug() {
	b.setUnplugged(true)
	b.hangUp()
}

// Plug undoes [BMC.Unplug].
func (b *BMC) Plug() { b.setUnplugged(false) }

func (b *BMC) setUnplugged(unplugged bool) {
	b.service.Machine().Do(func(s *machine.State) {
		b.unplugged.Store(unplugged)
		s.Touch()
	})
}

// Replace puts another machine at the BMC's address. It has an identity of its own and the
// state that this one started with, but the password that the administrator has now.
func (b *BMC) Replace() {
	b.hangUp()
	b.service.Replace()
}

// ReplaceBoard gives a host a new UUID, serial number and MAC addresses, and default BIOS and boot settings.
func (b *BMC) ReplaceBoard(system int) error {
	return b.withSystem(system, func(host *machine.System) error {
		b.service.ReplaceBoard(host)
		return nil
	})
}

// SetPassword changes an account's password, and ends its sessions. An empty user is the first administrator.
func (b *BMC) SetPassword(user, password string) (err error) {
	if password == "" {
		return errors.New("the password is empty")
	}
	user = cmp.Or(user, b.spec.Username)
	b.service.Machine().Do(func(s *machine.State) {
		if account := s.Accounts.ByName(user); account != nil {
			s.Accounts.SetPassword(account, password)
		} else {
			err = fmt.Errorf("BMC %q has no account %q", b.name, user)
		}
	})
	if err == nil {
		b.fleet.keepCredential(Credential{BMC: b.name, Use: SetByHand, Secret: password, Time: time.Now()})
	}
	return err
}

// Network returns the name of the network that the BMC was last connected to, or nothing.
func (b *BMC) Network() string {
	if name := b.network.Load(); name != nil {
		return *name
	}
	return ""
}

// Connect puts the BMC on the network with that name, and keeps its address.
// Its connections end, so that [Options.Admit] is asked about each sender again.
func (b *BMC) Connect(network string) {
	b.network.Store(&network)
	b.hangUp()
}

// hangUp resets the BMC's connections. A request that a fault holds is dropped.
func (b *BMC) hangUp() {
	for _, c := range b.fleet.conns.list() {
		if c.bmc == b {
			c.abort()
			c.reset() // abort would do that too, but in its own time
		}
	}
}

// restore puts the BMC back as it started, on the network that it is on.
func (b *BMC) restore() {
	b.firmware.restore()
	b.unplugged.Store(false)
	b.service.Restore()
}
