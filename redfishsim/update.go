package redfishsim

import (
	"fmt"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// UpdateState is one image that a BMC has taken, as it really fared, whatever its task shows.
type UpdateState struct {
	// Number is the one in the journal's entry of the request.
	Number    int               `json:"number"`
	Component journal.Component `json:"component"`
	// System is the index of the host whose BIOS it is, or -1.
	System  int                `json:"system"`
	Version string             `json:"version"`
	Phase   machine.FlashPhase `json:"phase"`
	Failure machine.Failure    `json:"failure,omitempty"`
	// Start and End bound the time in which it was written. End is zero until that is over.
	Start time.Time `json:"start,omitzero"`
	End   time.Time `json:"end,omitzero"`
}

func updateState(flash *machine.Flash) UpdateState {
	system := -1
	if flash.System != nil {
		system = flash.System.Index
	}
	return UpdateState{
		Number: flash.Number, Component: componentOf(system), System: system, Version: flash.Version,
		Phase: flash.Phase, Failure: flash.Failure, Start: flash.Start, End: flash.End,
	}
}

func componentOf(system int) journal.Component {
	if system < 0 {
		return journal.BMC
	}
	return journal.BIOS
}

// HoldUpdates keeps an update running, this one or a later one, until [BMC.ReleaseUpdates].
func (b *BMC) HoldUpdates() {
	b.service.Machine().Do(func(s *machine.State) { s.Tasks.HoldUpdates(true) })
}

// ReleaseUpdates lets an update that was held take its usual time, from now.
func (b *BMC) ReleaseUpdates() {
	b.service.Machine().Do(func(s *machine.State) { s.Tasks.HoldUpdates(false) })
}

// FailUpdate ends the update that is running, as if its image were bad.
func (b *BMC) FailUpdate() (err error) {
	b.service.Machine().Do(func(s *machine.State) {
		if !s.Tasks.FailUpdate() {
			err = fmt.Errorf("BMC %q: no update is running", b.name)
		}
	})
	return err
}
