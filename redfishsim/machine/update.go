package machine

import (
	"slices"
	"time"
)

// UpdatePolicy is how a BMC installs firmware.
type UpdatePolicy struct {
	// BIOSJob keeps the task of a BIOS update scheduled until the host has booted. The apply time
	// Immediate then reboots the host.
	BIOSJob bool `yaml:"biosJob"`
	// BMCWaits keeps the BMC's own image staged until the BMC is restarted, whatever the apply time.
	BMCWaits bool `yaml:"bmcWaits"`
	// DropsStaged makes an update discard the images that are staged for other components too.
	DropsStaged bool `yaml:"dropsStaged"`
	// Stalls makes every update fail until the BMC has been restarted once.
	Stalls bool `yaml:"stalls"`
}

// ApplyTime says when an image is to take effect. Empty leaves that to the BMC.
type ApplyTime string

// The apply times, as Redfish names them.
const (
	Immediate            ApplyTime = "Immediate"
	OnReset              ApplyTime = "OnReset"
	OnStartUpdateRequest ApplyTime = "OnStartUpdateRequest"
)

// ApplyTimes returns every apply time that a BMC understands.
func ApplyTimes() []ApplyTime { return []ApplyTime{Immediate, OnReset, OnStartUpdateRequest} }

// Firmware is an image to install.
type Firmware struct {
	// System is the host whose BIOS it is for, or nil for the BMC.
	System  *System
	Version string
	Apply   ApplyTime
	// Defect, unless empty, is the failure in which this image ends.
	Defect Failure
}

// FlashPhase is how far an image has come.
type FlashPhase string

// The phases of an image.
const (
	// FlashVerified waits for [Tasks.StartUpdate].
	FlashVerified FlashPhase = "verified"
	FlashWriting  FlashPhase = "writing"
	// FlashStaged waits for its host to boot, or for the BMC to restart.
	FlashStaged    FlashPhase = "staged"
	FlashInstalled FlashPhase = "installed"
	FlashFailed    FlashPhase = "failed"
)

// Failure is why an image was not installed.
type Failure string

// The failures.
const (
	BadImage     Failure = "badImage"
	LoginRefused Failure = "loginRefused"
	// Interrupted means that its host's power changed, or the BMC restarted, while it was written.
	Interrupted Failure = "interrupted"
	Stalled     Failure = "stalled"
	// Displaced means that a later update took its place.
	Displaced Failure = "displaced"
	// Withdrawn means that a client deleted its task.
	Withdrawn Failure = "withdrawn"
)

// Flash is one image on its way into a component. It outlives its task.
type Flash struct {
	Firmware
	// Number is that of the task that took the image.
	Number  int
	Phase   FlashPhase
	Failure Failure
	// Start and End bound the time in which it was written. End is zero until that is over.
	Start, End time.Time

	// task is the latest one that worked on it.
	task *Task
}

// Update starts to install firmware, unless another update is running. A BIOS is staged until its
// host boots. The BMC restarts into its new version, unless that is to wait.
func (t *Tasks) Update(firmware Firmware) (*Task, error) {
	if t.writing() != nil {
		return nil, ErrLimit
	}
	for _, earlier := range t.Flashes {
		waits := earlier.Phase == FlashStaged || earlier.Phase == FlashVerified
		if waits && (earlier.System == firmware.System || t.state.config.Updates.DropsStaged) {
			t.fail(earlier, Displaced)
		}
	}
	if len(t.Flashes) >= MaxTasks {
		t.Flashes = without(t.Flashes, find(t.Flashes, (*Flash).over))
	}
	flash := &Flash{Firmware: firmware}
	t.Flashes = append(t.Flashes, flash)
	if firmware.Apply == OnStartUpdateRequest {
		t.verify(flash)
	} else {
		t.write(flash)
	}
	return flash.task, nil
}

// StartUpdate starts to write the oldest image that waits for this. It returns nil if none does.
func (t *Tasks) StartUpdate() (*Task, error) {
	if t.writing() != nil {
		return nil, ErrLimit
	}
	flash := find(t.Flashes, func(flash *Flash) bool { return flash.Phase == FlashVerified })
	if flash == nil {
		return nil, nil //nolint:nilnil // Having nothing to start is no error of the machine's.
	}
	t.write(flash)
	return flash.task, nil
}

// HoldUpdates keeps every image from getting further in being written, or lets it start over.
func (t *Tasks) HoldUpdates(held bool) {
	if held == t.held {
		return
	}
	t.held = held
	t.state.touch()
	if flash := t.writing(); flash != nil {
		t.proceed(flash)
	}
}

// FailUpdate ends the image that is being written as a bad one. It reports whether there was one.
func (t *Tasks) FailUpdate() bool {
	flash := t.writing()
	if flash != nil {
		t.fail(flash, BadImage)
	}
	return flash != nil
}

// StagedVersion returns the version that waits for a host's boot or, with nil, for the BMC's restart.
func (t *Tasks) StagedVersion(host *System) string {
	if flash := t.staged(host); flash != nil {
		return flash.Version
	}
	return ""
}

func (f *Flash) over() bool { return f.Phase == FlashInstalled || f.Phase == FlashFailed }

func (t *Tasks) writing() *Flash {
	return find(t.Flashes, func(flash *Flash) bool { return flash.Phase == FlashWriting })
}

func (t *Tasks) staged(host *System) *Flash {
	return find(t.Flashes, func(flash *Flash) bool { return flash.Phase == FlashStaged && flash.System == host })
}

func (t *Tasks) addFor(flash *Flash, kind TaskKind) {
	flash.task = t.add(kind, Running)
	flash.task.Flash = flash
	if flash.Number == 0 {
		flash.Number = flash.task.Number
	}
}

func (t *Tasks) verify(flash *Flash) {
	t.addFor(flash, VerifyFirmware)
	if flash.Defect != "" {
		t.fail(flash, flash.Defect)
		return
	}
	flash.Phase = FlashVerified
	t.end(flash.task, Completed)
}

func (t *Tasks) write(flash *Flash) {
	t.addFor(flash, UpdateFirmware)
	flash.Phase, flash.Start = FlashWriting, t.state.Now()
	t.proceed(flash)
}

func (t *Tasks) proceed(flash *Flash) {
	task := flash.task
	task.resumed = t.state.Now()
	if t.held {
		t.state.cancel(task.work)
		return
	}
	t.state.after(&task.work, t.state.config.Timing.Update, func() {
		switch {
		case flash.Defect != "":
			t.fail(flash, flash.Defect)
		case t.state.config.Updates.Stalls && !t.state.Reached(ManagerReset):
			t.fail(flash, Stalled)
		default:
			t.stage(flash)
		}
	})
}

func (t *Tasks) stage(flash *Flash) {
	policy, host := t.state.config.Updates, flash.System
	flash.Phase, flash.End = FlashStaged, t.state.Now()
	if host == nil {
		t.end(flash.task, Completed)
		if !policy.BMCWaits && flash.Apply != OnReset {
			t.state.Manager.Reset()
		}
		return
	}
	host.BIOS.StagedVersion = flash.Version
	if !policy.BIOSJob {
		t.end(flash.task, Completed)
		return
	}
	flash.task.State = Scheduled
	t.state.touch()
	if flash.Apply == Immediate {
		host.restart()
	}
}

func (t *Tasks) fail(flash *Flash, failure Failure) {
	switch {
	case flash.Phase == FlashWriting:
		t.state.cancel(flash.task.work)
		flash.End = t.state.Now()
	case flash.Phase == FlashStaged && flash.System != nil:
		flash.System.BIOS.StagedVersion = ""
	}
	flash.Phase, flash.Failure = FlashFailed, failure
	t.state.touch()
	if !flash.task.Over() {
		t.end(flash.task, Exception)
	}
}

// powerChanges ruins the image that is being written to a host's BIOS.
func (t *Tasks) powerChanges(host *System) {
	if flash := t.writing(); flash != nil && flash.System == host {
		t.fail(flash, Interrupted)
	}
}

// hostBooted ends the update whose image the host has just booted into.
func (t *Tasks) hostBooted(host *System) {
	if flash := t.staged(host); flash != nil {
		flash.Phase = FlashInstalled
		if !flash.task.Over() {
			t.end(flash.task, Completed)
		}
	}
}

// managerRestarts ruins the images that the BMC has only in its memory, and installs its own staged one.
func (t *Tasks) managerRestarts() {
	for _, flash := range t.Flashes {
		if slices.Contains([]FlashPhase{FlashVerified, FlashWriting}, flash.Phase) {
			t.fail(flash, Interrupted)
		}
	}
	if flash := t.staged(nil); flash != nil {
		flash.Phase, flash.task.RestartedBMC = FlashInstalled, true
		t.state.Manager.FirmwareVersion = flash.Version
		t.state.Logs.Record(ManagerLog, FirmwareInstalled, flash.Version)
		t.state.reach(Updated)
	}
}
