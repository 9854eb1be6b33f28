package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// Process identifies a run.
type Process struct {
	Machine string `json:"machine"`
	PID     int    `json:"pid"`
}

// ThisProcess returns the identity of the running program.
func ThisProcess() (Process, error) {
	machine, err := os.Hostname()
	return Process{Machine: machine, PID: os.Getpid()}, err
}

func (p Process) String() string { return fmt.Sprintf("process %d on %s", p.PID, p.Machine) }

// record is the value of [v1alpha1.GateRunAnnotation]. Each fact is stored before the step that makes it matter.
//
// It is not renewed by a timer: the operator sends no write for a host that has changed since it was read,
// so a heartbeat could starve a slow BMC's.
type record struct {
	// Holder is the run that has the host until Until at the latest. It is zero once that has ended in order.
	Holder Process   `json:"holder,omitzero"`
	Until  time.Time `json:"until,omitzero"`
	// Node is the [Node.ID] of the node that may be in maintenance.
	Node string `json:"node,omitempty"`
	// Power is the node's power before its first boot, and empty until then.
	Power v1alpha1.Power `json:"power,omitempty"`
	// Booted is when a boot was asked for that may still be under way.
	Booted time.Time `json:"booted,omitzero"`
	// NoSettings means that no run has seen BIOSSettings for the host, so that their absence hides nothing.
	NoSettings bool `json:"noSettings,omitempty"`
}

// recordOf returns the host's record, or nil if it has none.
func recordOf(host *v1alpha1.UnmanagedServer) (*record, error) {
	text, found := host.Annotations[v1alpha1.GateRunAnnotation]
	if !found {
		return nil, nil
	}
	var r record
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		return nil, fmt.Errorf("the annotation %s cannot be read, so remove it: %w", v1alpha1.GateRunAnnotation, err)
	}
	return &r, nil
}

// isLive reports whether a run other than self may still be at work. Only one on the same machine is known to be dead.
func (r *record) isLive(self Process) bool {
	switch {
	case r.Holder == Process{} || r.Holder == self || time.Now().After(r.Until):
		return false
	case r.Holder.Machine == self.Machine && r.Holder.PID > 0:
		return !errors.Is(syscall.Kill(r.Holder.PID, 0), syscall.ESRCH)
	}
	return true
}
