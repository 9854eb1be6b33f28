package machine

import (
	"slices"
	"time"
)

// MaxTasks bounds the tasks that a BMC remembers. The oldest finished one makes
// room for a new one.
const MaxTasks = 64

// TaskKind says what a task does.
type TaskKind string

// The kinds of task.
const (
	ConfigureBIOS  TaskKind = "Configure BIOS"
	UpdateFirmware TaskKind = "Update firmware"
	// ExportConfiguration is over at once, and has a Result.
	ExportConfiguration TaskKind = "Export configuration"
)

// TaskState is how far a task has come.
type TaskState string

// The task states, as Redfish names them.
const (
	Scheduled TaskState = "Pending"
	Running   TaskState = "Running"
	Completed TaskState = "Completed"
	Cancelled TaskState = "Cancelled"
)

// Task is work that outlasts the request for it.
type Task struct {
	// Number counts from 1.
	Number int
	Kind   TaskKind
	State  TaskState
	// End is zero until the task is over.
	Start, End time.Time
	// RestartedBMC is set once the task has installed the BMC's own firmware.
	RestartedBMC bool
	// Result is the document that an export made.
	Result string

	work *timer
}

// Over reports whether the task has ended, one way or another.
func (t *Task) Over() bool { return t.State == Completed || t.State == Cancelled }

// Tasks are the tasks of a BMC, oldest first.
type Tasks struct {
	All []*Task

	state *State
	last  int
}

// Firmware is an image to install.
type Firmware struct {
	// System is the host whose BIOS it is for, or nil for the BMC.
	System  *System
	Version string
}

// Update starts to install firmware, unless another update is running. A BIOS
// is staged until its host boots; the BMC restarts into its new version.
func (t *Tasks) Update(firmware Firmware) (*Task, error) {
	if slices.ContainsFunc(t.All, func(task *Task) bool { return task.State == Running }) {
		return nil, ErrLimit
	}
	task := t.add(UpdateFirmware, Running)
	t.state.after(&task.work, t.state.config.Timing.Update, func() {
		t.end(task, Completed)
		if firmware.System != nil {
			firmware.System.BIOS.StagedVersion = firmware.Version
			return
		}
		t.state.Manager.FirmwareVersion, task.RestartedBMC = firmware.Version, true
		t.state.Logs.Record(ManagerLog, FirmwareInstalled, firmware.Version)
		t.state.reach(Updated)
		t.state.Manager.Reset()
	})
	return task, nil
}

// Export adds a finished task that holds a document.
func (t *Tasks) Export(result string) *Task {
	task := t.add(ExportConfiguration, Running)
	task.Result = result
	t.end(task, Completed)
	return task
}

// Percent returns how much of a task is done.
func (t *Tasks) Percent(task *Task) int {
	if task.State == Completed {
		return 100
	}
	if task.State != Running {
		return 0
	}
	length := t.state.scale(t.state.config.Timing.Update)
	return min(99, int(100*t.state.Now().Sub(task.Start)/length))
}

// Delete forgets a task, and cancels it first if it is not over.
func (t *Tasks) Delete(task *Task) {
	t.state.cancel(task.work)
	for _, system := range t.state.Systems {
		if system.BIOS.Job == task {
			system.BIOS.Discard()
			system.stagedOrder = nil
		}
	}
	t.All = without(t.All, task)
	t.state.touch()
}

func (t *Tasks) add(kind TaskKind, state TaskState) *Task {
	if len(t.All) >= MaxTasks {
		t.All = without(t.All, find(t.All, (*Task).Over))
	}
	t.last++
	task := &Task{Number: t.last, Kind: kind, State: state, Start: t.state.Now()}
	t.All = append(t.All, task)
	t.state.touch()
	return task
}

func (t *Tasks) end(task *Task, outcome TaskState) {
	task.State, task.End = outcome, t.state.Now()
	t.state.touch()
	if outcome == Completed {
		t.state.Events.Emit(Event{Kind: TaskCompleted, Task: task})
	}
}
