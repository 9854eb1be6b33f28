package machine

import "slices"

// Stage is what a host is running.
type Stage string

// The stages. All but the first two also say where the host booted from.
const (
	Stopped   Stage = "stopped"
	POST      Stage = "post"
	Disk      Stage = "disk"
	Network   Stage = "network"
	Removable Stage = "media"
	Setup     Stage = "setup"
)

// Stages returns every stage.
func Stages() []Stage { return []Stage{Stopped, POST, Disk, Network, Removable, Setup} }

// Override says for how long a boot target replaces the boot order.
type Override string

// The kinds of override. Once is spent by a boot.
const (
	Disabled   Override = "Disabled"
	Once       Override = "Once"
	Continuous Override = "Continuous"
)

// NoTarget is the boot target that leaves the choice to the boot order.
const NoTarget = "None"

// Boot decides where a host boots from.
type Boot struct {
	Override Override
	// Target is a Redfish boot source, such as Pxe.
	Target string
	// Mode is UEFI or Legacy.
	Mode  string
	Order []string
}

// SystemConfig describes a host as it is first seen.
type SystemConfig struct {
	Power Power
	Boot  Boot
	// NetworkOptions are the entries of the boot order that boot by network.
	NetworkOptions []string
	// OverrideNeedsUEFI makes the host ignore an override in any other mode.
	OverrideNeedsUEFI bool
	SecureBoot        bool
	BIOSVersion       string
	// Registry is nil if the BIOS has no attributes.
	Registry *Registry
	// BIOS holds the values that differ from the registry's initial ones.
	BIOS Values
	// BIOSNeedsJob keeps pending values pending until a job is scheduled.
	BIOSNeedsJob bool
}

// System is one host.
type System struct {
	Index int
	Power Power
	Stage Stage
	Boot  Boot
	// SecureBoot is the setting, and SecureBootActive its value at the last boot.
	SecureBoot, SecureBootActive bool
	BIOS                         BIOS

	state      *State
	config     SystemConfig
	transition *timer
	stopping   ResetType // the request to stop that is in progress
	// stagedOrder, unless nil, replaces the boot order when a boot runs the BIOS's job.
	stagedOrder []string
}

func newSystem(state *State, index int, config SystemConfig) *System {
	s := &System{
		Index: index, Power: Off, Stage: Stopped, Boot: config.Boot,
		SecureBoot: config.SecureBoot, SecureBootActive: config.SecureBoot,
		state: state, config: config,
	}
	s.BIOS = BIOS{
		Settings: Settings{Registry: config.Registry, state: state, changed: config.BIOS},
		Version:  config.BIOSVersion, needsJob: config.BIOSNeedsJob,
	}
	if config.Power == On {
		s.Power, s.Stage = On, Disk
	}
	return s
}

// SetBoot replaces the boot settings.
func (s *System) SetBoot(boot Boot) {
	s.Boot = boot
	s.state.touch()
}

// SetDefaultBootOrder puts back the boot order that the host started with.
func (s *System) SetDefaultBootOrder() {
	s.Boot.Order = s.config.Boot.Order
	s.state.touch()
}

// StageBootOrder keeps a boot order until the BIOS applies its pending values.
func (s *System) StageBootOrder(order []string) {
	s.stagedOrder = append([]string{}, order...)
	s.state.touch()
}

// StagedBootOrder returns what waits to be applied, or nil. Do not change it.
func (s *System) StagedBootOrder() []string { return s.stagedOrder }

// SetSecureBoot changes the setting, which takes effect at the next boot.
func (s *System) SetSecureBoot(enabled bool) {
	s.SecureBoot = enabled
	s.state.touch()
}

func (s *System) boot() {
	s.bootBIOS()
	s.SecureBootActive = s.SecureBoot
	s.Stage = s.bootSource()
	if s.Boot.Override == Once {
		s.Boot.Override, s.Boot.Target = Disabled, NoTarget
	}
	s.state.Logs.Record(s.Index, HostBooted, string(s.Stage))
	s.state.reach(Booted)
	s.state.boots = append(s.state.boots, boot{s.Index, s.Stage})
	s.state.touch()
}

// HasPassword reports whether an attribute has that value now. One that was never set is empty.
func (b *BIOS) HasPassword(name, password string) bool {
	current, _ := b.value(name).(string)
	return current == password
}

// bootBIOS lets the BIOS apply what waits for a boot, and logs what that was.
func (s *System) bootBIOS() {
	bios := &s.BIOS
	if s.stagedOrder != nil && (bios.Job != nil || !bios.needsJob) {
		s.Boot.Order, s.stagedOrder = s.stagedOrder, nil
	}
	if bios.StagedVersion != "" {
		s.state.Logs.Record(s.Index, FirmwareInstalled, bios.StagedVersion)
	}
	waiting := len(bios.waiting())
	bios.boot()
	s.state.Tasks.hostBooted(s)
	if len(bios.waiting()) < waiting {
		s.state.Logs.Record(s.Index, BIOSConfigured, "")
	}
}

func (s *System) bootSource() Stage {
	if s.Boot.Override != Disabled && (s.Boot.Mode == "UEFI" || !s.config.OverrideNeedsUEFI) {
		switch s.Boot.Target {
		case "Pxe", "UefiHttp":
			return Network
		case "Cd", "Usb", "UsbCd", "Floppy":
			return Removable
		case "BiosSetup":
			return Setup
		case "Hdd":
			return Disk
		}
	}
	if len(s.Boot.Order) > 0 && slices.Contains(s.config.NetworkOptions, s.Boot.Order[0]) {
		return Network
	}
	return Disk
}
