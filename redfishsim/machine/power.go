package machine

import "fmt"

// Power is a host's power state.
type Power string

// The power states.
const (
	On          Power = "On"
	Off         Power = "Off"
	PoweringOn  Power = "PoweringOn"
	PoweringOff Power = "PoweringOff"
)

// ResetType is a request to change a host's power.
type ResetType string

// The reset types, as Redfish names them.
const (
	ResetOn          ResetType = "On"
	ForceOn          ResetType = "ForceOn"
	ForceOff         ResetType = "ForceOff"
	GracefulShutdown ResetType = "GracefulShutdown"
	GracefulRestart  ResetType = "GracefulRestart"
	ForceRestart     ResetType = "ForceRestart"
	PowerCycle       ResetType = "PowerCycle"
	PushPowerButton  ResetType = "PushPowerButton"
	NMI              ResetType = "Nmi"
)

// ResetTypes returns every reset type that a host understands.
func ResetTypes() []ResetType {
	return []ResetType{
		ResetOn, ForceOn, ForceOff, GracefulShutdown, GracefulRestart, ForceRestart, PowerCycle, PushPowerButton, NMI,
	}
}

// Reset starts a change of power. Asking for the state that the host is in, or
// is heading for, does nothing; restarting a host that is off switches it on.
// An image that is being written to the host's BIOS is lost.
func (s *System) Reset(kind ResetType) error {
	if s.changesPower(kind) {
		s.state.Tasks.powerChanges(s)
	}
	switch kind {
	case ResetOn, ForceOn:
		s.powerOn()
	case ForceOff:
		s.forceOff()
	case GracefulShutdown:
		s.shutDown()
	case GracefulRestart, ForceRestart:
		s.restart()
	case PowerCycle:
		s.cutPower()
		s.powerOn()
	case PushPowerButton:
		if s.Power == Off {
			s.powerOn()
		} else {
			s.shutDown()
		}
	case NMI: // Only the operating system would notice.
	default:
		return fmt.Errorf("unknown reset type %q: choose from %v", kind, ResetTypes())
	}
	return nil
}

func (s *System) changesPower(kind ResetType) bool {
	switch kind {
	case ResetOn, ForceOn:
		return s.Power == Off
	case ForceOff, GracefulShutdown:
		return s.Power != Off
	case GracefulRestart, ForceRestart, PowerCycle, PushPowerButton:
		return true
	default:
		return false
	}
}

func (s *System) powerOn() {
	if s.Power != Off {
		return
	}
	timing := s.state.config.Timing
	if s.state.scale(timing.PowerOn) > 0 {
		s.setPower(PoweringOn)
	}
	s.state.after(&s.transition, timing.PowerOn, s.selfTest)
}

func (s *System) restart() {
	if s.Power == Off {
		s.powerOn()
		return
	}
	s.selfTest()
}

func (s *System) selfTest() {
	s.Stage, s.stopping = POST, ""
	s.setPower(On)
	s.state.after(&s.transition, s.state.config.Timing.POST, s.boot)
}

func (s *System) shutDown() {
	if s.Power == Off || s.stopping != "" {
		return
	}
	s.stopping = GracefulShutdown
	timing := s.state.config.Timing
	if timing.PowerOffLag == 0 && s.state.scale(timing.Shutdown) > 0 {
		s.setPower(PoweringOff)
	}
	s.state.after(&s.transition, timing.Shutdown+timing.PowerOffLag, s.cutPower)
}

func (s *System) forceOff() {
	if s.Power == Off || s.stopping == ForceOff {
		return
	}
	s.stopping = ForceOff
	s.state.after(&s.transition, s.state.config.Timing.PowerOffLag, s.cutPower)
}

func (s *System) cutPower() {
	s.state.cancel(s.transition)
	s.Stage, s.stopping = Stopped, ""
	s.setPower(Off)
}

func (s *System) setPower(power Power) {
	s.state.touch()
	if s.Power == power {
		return
	}
	s.Power = power
	// An instant power cycle must still show the host as off in between.
	s.state.publish()
	switch power {
	case On:
		s.state.Logs.Record(s.Index, PoweredOn, "")
		s.state.Events.Emit(Event{Kind: PoweredOn, System: s.Index})
	case Off:
		s.state.Logs.Record(s.Index, PoweredOff, "")
		s.state.Events.Emit(Event{Kind: PoweredOff, System: s.Index})
	case PoweringOn, PoweringOff:
	}
}
