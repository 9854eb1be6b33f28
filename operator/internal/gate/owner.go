package gate

import (
	"context"
	"slices"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// Owner is the system that owns the hosts' lifecycle. It is safe for concurrent use.
type Owner interface {
	// Find returns the owner's side of a host, and changes nothing. The node reports its progress to say.
	Find(ctx context.Context, host Host, say func(string)) (Node, error)
}

// Host is an UnmanagedServer with its BMC object, which is nil if the access is inline.
type Host struct {
	*v1alpha1.UnmanagedServer
	BMC *v1alpha1.BMC
}

// Node is a host as its owner knows it. A request that meets a lock returns [ErrLocked], and may be repeated.
type Node interface {
	// ID tells the node from every other, in all runs. It is empty if the owner keeps no state for a run to clean up.
	ID() string
	// String names the node for people.
	String() string
	// Inspect returns the present state.
	Inspect(context.Context) (State, error)
	// Hold puts the node in maintenance.
	Hold(context.Context) error
	// Release ends the maintenance, whoever set it.
	Release(context.Context) error
	// Boot reboots the node, or switches it on, and returns once the owner has done that or has failed.
	Boot(context.Context) error
	// SetPower switches the node on or off unless it is so already, and returns likewise.
	SetPower(context.Context, v1alpha1.Power) error
}

// State is what an owner says of a node. The zero State is that of an idle node of which nothing is known.
type State struct {
	// Locked says which brief operation is under way, if any.
	Locked string
	// Busy says which long one is, such as cleaning. A maintenance would stall it.
	Busy string
	// Unfit says why the node cannot be worked on until someone sees to it.
	Unfit string
	// Held means that it is in a maintenance that [Node.Hold] set, in this run or in an earlier one.
	Held bool
	// Tenant means that a boot would interrupt someone's workload, or start it.
	Tenant bool
	// Off means that it is switched off.
	Off bool
	// Failure is the error of its last operation, if that failed.
	Failure string
}

// stateless is the part of a [Node] whose owner has neither maintenance nor a power state to give back.
type stateless struct{}

func (stateless) ID() string                                     { return "" }
func (stateless) String() string                                 { return "the host" }
func (stateless) Inspect(context.Context) (State, error)         { return State{}, nil }
func (stateless) Hold(context.Context) error                     { return nil }
func (stateless) Release(context.Context) error                  { return nil }
func (stateless) SetPower(context.Context, v1alpha1.Power) error { return nil }

// addresses returns the names that the host's BMC goes by, the surest first, and its port.
func (h Host) addresses() (names []string, port int32) {
	if h.BMC == nil {
		return []string{h.Spec.BMC.Address}, h.Spec.BMC.Protocol.Port
	}
	if access := h.BMC.Spec.Access; access != nil {
		names = append(names, access.IP)
	}
	names = append(names, h.BMC.Status.IP, h.BMC.Spec.Hostname)
	return slices.Compact(slices.DeleteFunc(names, func(name string) bool { return name == "" })), h.BMC.Spec.Protocol.Port
}
