package redfishsim

import (
	"reflect"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// State is a deep copy of what a BMC holds. It has no passwords or tokens.
type State struct {
	FirmwareVersion string `json:"firmwareVersion"`
	// Restarting is true while the BMC is off the network.
	Restarting bool          `json:"restarting"`
	Unplugged  bool          `json:"unplugged,omitempty"`
	Systems    []SystemState `json:"systems"`
	// Accounts is by user name.
	Accounts map[string]AccountState `json:"accounts"`
	Sessions []SessionState          `json:"sessions"`
	// Updates are the images that the BMC has taken, oldest first.
	Updates []UpdateState `json:"updates,omitempty"`
}

// System returns the host with that index, or the zero one. A captured switch or power shelf has none.
func (s State) System(index int) SystemState {
	if index < 0 || index >= len(s.Systems) {
		return SystemState{}
	}
	return s.Systems[index]
}

// SystemState is one host.
type SystemState struct {
	URI   string        `json:"uri"`
	UUID  string        `json:"uuid"`
	Power machine.Power `json:"power"`
	// Stage is what the host is running.
	Stage       machine.Stage `json:"stage"`
	BIOSVersion string        `json:"biosVersion"`
	// BIOS maps each attribute to a string, an int64 or a bool. PendingBIOS holds
	// only the values that a boot would change.
	BIOS        map[string]any `json:"bios"`
	PendingBIOS map[string]any `json:"pendingBios"`
}

// AccountState is one user.
type AccountState struct {
	Role    string `json:"role"`
	Enabled bool   `json:"enabled"`
	Locked  bool   `json:"locked"`
}

// SessionState is one open session.
type SessionState struct {
	ID     string    `json:"id"`
	Sender string    `json:"sender"`
	Opened time.Time `json:"opened"`
	// TokenDelivered is false if the reply to the login was lost or is still
	// held, or if the client had gone.
	TokenDelivered bool `json:"tokenDelivered"`
}

// State returns the BMC's state at this moment.
func (b *BMC) State() (state State) {
	b.service.Machine().Do(func(s *machine.State) { state = b.snapshot(s) })
	return state
}

func (b *BMC) snapshot(s *machine.State) State {
	state := State{
		FirmwareVersion: s.Manager.FirmwareVersion, Restarting: s.Manager.Down, Unplugged: b.unplugged.Load(),
		Accounts: map[string]AccountState{}, Sessions: []SessionState{},
	}
	for _, system := range s.Systems {
		host := b.service.Host(system.Index)
		state.Systems = append(state.Systems, SystemState{
			URI: host.URI, UUID: host.UUID, Power: system.Power, Stage: system.Stage,
			BIOSVersion: system.BIOS.Version, BIOS: system.BIOS.Current(), PendingBIOS: system.BIOS.Pending(),
		})
	}
	for _, account := range s.Accounts.All {
		if account.Name != "" {
			state.Accounts[account.Name] = AccountState{Role: string(account.Role), Enabled: account.Enabled, Locked: account.Locked}
		}
	}
	for _, session := range s.Sessions.All {
		state.Sessions = append(state.Sessions, SessionState{
			ID: session.ID, Sender: session.Sender, Opened: session.Opened, TokenDelivered: session.TokenDelivered,
		})
	}
	for _, flash := range s.Tasks.Flashes {
		state.Updates = append(state.Updates, updateState(flash))
	}
	return state
}

// announce calls OnChange, unless the machine changed only what State leaves out.
func (b *BMC) announce(s *machine.State) {
	if state := b.snapshot(s); !reflect.DeepEqual(state, b.announced) {
		b.announced = state
		b.fleet.options.OnChange(b.name, b.snapshot(s)) // A second copy, which the callback may keep and change.
	}
}
