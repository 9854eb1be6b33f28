package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"strings"
	"sync"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/baremetal/v1/nodes"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// Ironic is the [Owner] of hosts that are nodes of OpenStack Ironic.
type Ironic struct {
	// Client comes from [Connect].
	Client *gophercloud.ServiceClient
	// Hard cuts the power, where the default is to ask the operating system.
	Hard bool

	listing sync.Mutex // guards listed
	listed  []nodes.Node
}

// Find implements [Owner].
func (i *Ironic) Find(ctx context.Context, host Host, say func(string)) (Node, error) {
	found, err := i.lookUp(ctx, host)
	if err != nil {
		return nil, err
	}
	return &ironicNode{
		ironic: i, uuid: found.UUID, name: cmp.Or(found.Name, found.UUID), say: say,
		reason: "kubectl metal gate: BIOS settings of UnmanagedServer/" + host.Name,
	}, nil
}

func (i *Ironic) get(ctx context.Context, id string) (node *nodes.Node, err error) {
	err = retry(ctx, mayPassInIronic, func() (err error) {
		node, err = nodes.Get(ctx, i.Client, id).Extract()
		return err
	})
	return node, explain("reading node "+id, err)
}

type ironicNode struct {
	ironic     *Ironic
	uuid, name string
	// reason marks a maintenance as ours. It is set together with the maintenance, so no crash can part them.
	reason string
	say    func(string)
}

func (n *ironicNode) ID() string     { return "Ironic node " + n.uuid }
func (n *ironicNode) String() string { return "node " + n.name }

// Inspect implements [Node].
func (n *ironicNode) Inspect(ctx context.Context) (State, error) {
	node, err := n.ironic.get(ctx, n.uuid)
	if err != nil {
		return State{}, err
	}
	return stateOf(node, n.reason), nil
}

func stateOf(node *nodes.Node, ourReason string) State {
	provision := nodes.ProvisionState(node.ProvisionState)
	state := State{
		Held:    node.Maintenance && node.MaintenanceReason == ourReason,
		Tenant:  provision == nodes.Active || node.InstanceUUID != "",
		Off:     node.PowerState == string(nodes.PowerOff),
		Failure: node.LastError,
	}
	if node.Reservation != "" {
		state.Locked = "is locked by " + node.Reservation
	} else if node.TargetPowerState != "" {
		state.Locked = "is on its way to " + node.TargetPowerState
	}
	switch provision {
	case nodes.Manageable, nodes.Available, nodes.Active:
		if node.TargetProvisionState != "" {
			state.Busy = fmt.Sprintf("is on its way to the state %q", node.TargetProvisionState)
		} else if state.Locked == "" && !state.Off && node.PowerState != string(nodes.PowerOn) {
			state.Unfit = "has no known power state"
		}
	default:
		// Whether it serves a tenant is judged when it has come to rest: it may be on its way out of that.
		state.Tenant, state.Busy = false, fmt.Sprintf("is in the state %q", provision)
		if provision == nodes.Enroll || provision == nodes.Error || provision == nodes.Rescue ||
			strings.HasSuffix(node.ProvisionState, " failed") {
			state.Unfit = state.Busy + ", and must be manageable, available or active"
		}
	}
	if node.Maintenance && !state.Held {
		state.Unfit = "is in someone else's maintenance: " + cmp.Or(node.MaintenanceReason, "no reason is given")
	}
	return state
}

// Hold implements [Node]. Like every write, it is not cut short by an interruption, which would hide its result.
func (n *ironicNode) Hold(ctx context.Context) error {
	result := nodes.SetMaintenance(context.WithoutCancel(ctx), n.ironic.Client, n.uuid, nodes.MaintenanceOpts{Reason: n.reason})
	return explain(fmt.Sprintf("putting %s in maintenance", n), result.Err)
}

// Release implements [Node].
func (n *ironicNode) Release(ctx context.Context) error {
	result := nodes.UnsetMaintenance(context.WithoutCancel(ctx), n.ironic.Client, n.uuid)
	return explain(fmt.Sprintf("taking %s out of maintenance", n), result.Err)
}

// Boot implements [Node].
func (n *ironicNode) Boot(ctx context.Context) error {
	before, err := n.ironic.get(ctx, n.uuid)
	if err != nil {
		return err
	}
	// Ironic's idea of the power is not refreshed in maintenance, and is wrong after a reboot that failed halfway.
	// "power on" asks the BMC first, and leaves the time of the last change alone if the host runs.
	if off := before.PowerState == string(nodes.PowerOff); off || before.LastError != "" {
		after, err := n.power(ctx, nodes.PowerOn)
		if err != nil || lastPowerChange(after) != lastPowerChange(before) || off && lastPowerChange(after) == "" {
			return err
		}
	}
	target := nodes.SoftRebooting
	if n.ironic.Hard {
		target = nodes.Rebooting
	}
	_, err = n.power(ctx, target)
	return err
}

func lastPowerChange(node *nodes.Node) string {
	when, _ := node.DriverInternalInfo["last_power_state_change"].(string)
	return when
}

// SetPower implements [Node]. Only a tenant's node has an operating system that could shut it down.
func (n *ironicNode) SetPower(ctx context.Context, power v1alpha1.Power) error {
	state, err := n.Inspect(ctx)
	switch {
	case err != nil:
	case power == v1alpha1.PowerOn:
		_, err = n.power(ctx, nodes.PowerOn)
	case state.Tenant && !n.ironic.Hard:
		_, err = n.power(ctx, nodes.SoftPowerOff)
	default:
		_, err = n.power(ctx, nodes.PowerOff)
	}
	return err
}

// power sends a request, and follows it for as long as ctx lasts. Ironic sets the target
// and clears last_error before it answers, so an error that is there afterwards is this request's.
func (n *ironicNode) power(ctx context.Context, target nodes.TargetPowerState) (node *nodes.Node, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	request := fmt.Sprintf("%q of %s", target, n)
	result := nodes.ChangePowerState(context.WithoutCancel(ctx), n.ironic.Client, n.uuid, nodes.PowerStateOpts{Target: target})
	if result.Err != nil {
		return nil, explain("asking for "+request, result.Err)
	}
	err = await(ctx, math.MaxInt64, n.say, func() (string, error) {
		if node, err = n.ironic.get(ctx, n.uuid); err != nil {
			return "", err
		}
		if node.TargetPowerState != "" || node.Reservation != "" {
			return "Ironic to finish " + request, nil
		}
		return "", nil
	})
	if err == nil && node.LastError != "" {
		err = fmt.Errorf("%s failed: %.300s", request, node.LastError)
	}
	return node, err
}

func mayPassInIronic(err error) bool {
	refusal, answered := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err)
	if answered {
		return refusal.Actual >= http.StatusInternalServerError || refusal.Actual == http.StatusTooManyRequests
	}
	failure, unanswered := errors.AsType[*net.OpError](err)
	return unanswered && failure.Op != "remote error" || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// explain says what was being done, and of a refusal only the status and the service's own sentence.
func explain(doing string, err error) error {
	refusal, answered := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err)
	switch {
	case err == nil:
		return nil
	case !answered:
		return fmt.Errorf("%s: %w", doing, err)
	case refusal.Actual == http.StatusConflict:
		return fmt.Errorf("%s: %w", doing, ErrLocked)
	}
	// Ironic's message is JSON inside a JSON string. Keystone's, and that of a failed login, is under "error".
	var body struct {
		Nested string `json:"error_message"`
		Error  struct{ Message string }
	}
	var fault struct{ Faultstring string }
	_ = json.Unmarshal(refusal.Body, &body) // any other body adds nothing to the status
	_ = json.Unmarshal([]byte(body.Nested), &fault)
	sentence, _, _ := strings.Cut(cmp.Or(fault.Faultstring, body.Error.Message, http.StatusText(refusal.Actual)), "\n")
	return fmt.Errorf("%s: status %d: %.500s", doing, refusal.Actual, sentence)
}
