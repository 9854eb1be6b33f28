package history

import (
	"cmp"
	"encoding/json"
	"net/http"
	"time"
)

// Lease is the spec of a Lease.
type Lease struct {
	Holder   string
	Renewed  time.Time
	Duration time.Duration
}

// Lease returns the zero value for an object of another kind.
func (w Written) Lease() Lease {
	var spec struct {
		HolderIdentity       string
		RenewTime            time.Time
		LeaseDurationSeconds int
	}
	if w.Kind != "Lease" || json.Unmarshal(w.Spec, &spec) != nil {
		return Lease{}
	}
	return Lease{spec.HolderIdentity, spec.RenewTime, time.Duration(spec.LeaseDurationSeconds) * time.Second}
}

// MarkDeposed changes the ending of each crashed process to [Deposed], if the calls show that it had lost its lease.
func (h *History) MarkDeposed() {
	for i, process := range h.Processes {
		if process.Ending == Crashed && !process.Hung && lostLease(process, h.Calls) {
			h.Processes[i].Ending, h.Processes[i].Farewell = Deposed, ""
		}
	}
}

// lostLease reports whether a process led, and then missed its deadline for renewing just before it ended.
func lostLease(process Process, calls []Call) bool {
	var moments []time.Time // its renewals, and then its end
	var lease Lease
	for _, call := range calls {
		answered := call.Answer() >= http.StatusOK && call.Answer() < http.StatusMultipleChoices
		if call.From == process.Sender && answered && len(call.Written) > 0 && process.Life.Contains(call.Sent()) && call.Written[0].Lease().Holder != "" {
			moments, lease = append(moments, call.Sent()), call.Written[0].Lease()
		}
	}
	moments = append(moments, process.Life.Until)
	// Without a flag, the deadline is client-go's 10 seconds in 15. The margin is for a renewal's way to the API server.
	deadline := cmp.Or(process.RenewDeadline, lease.Duration*2/3) * 9 / 10
	// The gap may lie before the last renewal: one that was under way can land after its sender has given up on it.
	for i := max(1, len(moments)-2); i < len(moments); i++ {
		if moments[i].Sub(moments[i-1]) >= deadline {
			return true
		}
	}
	return false
}
