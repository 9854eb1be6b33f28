package ironic

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
)

// Machine is a host for Ironic to manage through Redfish.
type Machine struct {
	Name                    string
	URL, Username, Password string
	// System is the URI of the host, on a BMC that has several.
	System string
	// CertificatePEM is what Ironic trusts for the BMC.
	CertificatePEM []byte
	// ForCleaning makes a node that can be cleaned without an agent, but not deployed.
	ForCleaning bool
}

// Node is what Ironic knows of a host.
type Node struct {
	PowerState           string         `json:"power_state"`
	TargetPowerState     string         `json:"target_power_state"`
	ProvisionState       string         `json:"provision_state"`
	TargetProvisionState string         `json:"target_provision_state"`
	Reservation          string         `json:"reservation"`
	LastError            string         `json:"last_error"`
	BootMode             string         `json:"boot_mode"`
	SecureBoot           bool           `json:"secure_boot"`
	Properties           map[string]any `json:"properties"`
	RAIDConfig           map[string]any `json:"raid_config"`
}

// Idle reports whether Ironic has finished all that was asked of it.
func (n Node) Idle() bool {
	return n.Reservation == "" && n.TargetPowerState == "" && n.TargetProvisionState == ""
}

// Enroll creates a node, and waits until it is manageable.
func (i *Ironic) Enroll(ctx context.Context, machine Machine) (Node, error) {
	trusted := i.path(machine.Name + ".pem")
	if err := os.WriteFile(trusted, machine.CertificatePEM, 0o600); err != nil {
		return Node{}, err
	}
	return i.EnrollTrusting(ctx, machine, trusted)
}

// EnrollTrusting is [Ironic.Enroll] with the path of a certificate in place of the machine's.
func (i *Client) EnrollTrusting(ctx context.Context, machine Machine, certificate string) (Node, error) {
	access := map[string]string{
		"redfish_address": machine.URL, "redfish_username": machine.Username, "redfish_password": machine.Password,
	}
	if certificate != "" {
		access["redfish_verify_ca"] = certificate
	}
	if machine.System != "" {
		access["redfish_system_id"] = machine.System
	}
	node := map[string]any{"name": machine.Name, "driver": "redfish", "driver_info": access}
	if machine.ForCleaning {
		node["driver"], node["boot_interface"], node["deploy_interface"] = "fake-hardware", "fake", "fake"
	}
	if err := i.Do(ctx, http.MethodPost, "/v1/nodes", node, nil); err != nil {
		return Node{}, err
	}
	return i.Change(ctx, machine.Name, "provision", map[string]any{"target": "manage"}, Node.Idle)
}

// Change asks for one of a node's states, such as power or provision, and then is [Client.Await].
func (i *Client) Change(ctx context.Context, name, state string, body any, done func(Node) bool) (Node, error) {
	if err := i.Do(ctx, http.MethodPut, "/v1/nodes/"+name+"/states/"+state, body, nil); err != nil {
		return Node{}, err
	}
	return i.Await(ctx, name, done)
}

// Await returns a node once it is done. It fails as soon as the node is unlocked and has an error.
func (i *Client) Await(ctx context.Context, name string, done func(Node) bool) (node Node, err error) {
	err = i.poll(ctx, "node "+name, func() (bool, error) {
		node = Node{}
		if err := i.Do(ctx, http.MethodGet, "/v1/nodes/"+name, nil, &node); err != nil {
			return false, err
		}
		if node.Reservation == "" && node.LastError != "" {
			return false, fmt.Errorf("node %s is in state %q: %s", name, node.ProvisionState, node.LastError)
		}
		return done(node), nil
	})
	return node, err
}

// AwaitFields returns once a node's fields have these values. A text stands for itself, null is empty, and anything
// else is JSON. When ctx ends first, the error says what differed at the last look.
func (i *Client) AwaitFields(ctx context.Context, name string, want map[string]string) error {
	var differs error
	err := i.poll(ctx, "node "+name, func() (bool, error) {
		var node map[string]json.RawMessage
		if err := i.Do(ctx, http.MethodGet, "/v1/nodes/"+name, nil, &node); err != nil {
			return false, err
		}
		differs = nil
		for _, field := range slices.Sorted(maps.Keys(want)) {
			value, known := node[field]
			if !known {
				return false, fmt.Errorf("a node has no field %q", field)
			}
			var got string
			if json.Unmarshal(value, &got) != nil {
				got = string(value)
			}
			if got != want[field] {
				differs = errors.Join(differs, fmt.Errorf("node %s: %s is %q, not %q", name, field, got, want[field]))
			}
		}
		return differs == nil, nil
	})
	if err != nil && ctx.Err() != nil && differs != nil {
		return differs
	}
	return err
}
