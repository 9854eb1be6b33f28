package machine

import "time"

// MaxTasks bounds the tasks that a BMC remembers. The oldest finished one makes
// room for a new one.
const MaxTasks = 64

// TaskKind says what a task does.
type TaskKind string

// The kinds of task.
const (
	ConfigureBIOS  TaskKind = "Configure BIOS"
	UpdateFirmware TaskKind = "Update firmware"
	// VerifyFirmware is over at once, and leaves its image to [Tasks.StartUpdate].
	VerifyFirmware TaskKind = "Verify firmware"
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
	Exception TaskState = "Exception"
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
	// Flash is the image that an update or a verification works on, and Origin the URI that took the request for it.
	Flash  *Flash
	Origin string

	work *timer
	// resumed is when the work last began.
	resumed time.Time
}

// Over reports whether the task has ended, one way or another.
func (t *Task) Over() bool {
	return t.State == Completed || t.State == Cancelled || t.State == Exception
}

// Tasks are the tasks of a BMC, oldest first.
type Tasks struct {
	All []*Task
	// Flashes are the images that the BMC has taken, oldest first. They are bounded as tasks are.
	Flashes []*Flash

	state *State
	held  bool
	last  int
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
	if task.State != Running || t.held {
		return 0
	}
	length := t.state.scale(t.state.config.Timing.Update)
	return min(99, int(100*t.state.Now().Sub(task.resumed)/length))
}

// Delete forgets a task, and cancels it first if it is not over.
func (t *Tasks) Delete(task *Task) {
	if task.Flash != nil && !task.Over() {
		t.fail(task.Flash, Withdrawn)
	}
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
