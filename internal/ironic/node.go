package ironic

import (
	"context"
	"fmt"
	"net/http"
	"os"
)

// Machine is a host for Ironic to manage through Redfish.
type Machine struct {
	Name                    string
	URL, Username, Password string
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
	node := map[string]any{
		"name": machine.Name, "driver": "redfish",
		"driver_info": map[string]string{
			"redfish_address": machine.URL, "redfish_verify_ca": trusted,
			"redfish_username": machine.Username, "redfish_password": machine.Password,
		},
	}
	if machine.ForCleaning {
		node["driver"], node["boot_interface"], node["deploy_interface"] = "fake-hardware", "fake", "fake"
	}
	if err := i.Do(ctx, http.MethodPost, "/v1/nodes", node, nil); err != nil {
		return Node{}, err
	}
	return i.Change(ctx, machine.Name, "provision", map[string]any{"target": "manage"}, Node.Idle)
}

// Change asks for one of a node's states, such as power or provision, and then is [Ironic.Await].
func (i *Ironic) Change(ctx context.Context, name, state string, body any, done func(Node) bool) (Node, error) {
	if err := i.Do(ctx, http.MethodPut, "/v1/nodes/"+name+"/states/"+state, body, nil); err != nil {
		return Node{}, err
	}
	return i.Await(ctx, name, done)
}

// Await returns a node once it is done. It fails as soon as the node is unlocked and has an error.
func (i *Ironic) Await(ctx context.Context, name string, done func(Node) bool) (node Node, err error) {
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
