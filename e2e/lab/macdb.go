package lab

import (
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// MACDatabase returns the file for --mac-prefixes-file, or nil if the scenario enrols no Endpoint.
// Every instance gets the whole of it, so that knowing a BMC's password is not what keeps a shard in.
func MACDatabase(s *scenario.Scenario, bmcs map[string]scenario.BMCValues) ([]byte, error) {
	type credential struct {
		Username string `json:"username"`
		Password string `json:"password"`
	}
	type console struct {
		Type string `json:"type"`
		Port int    `json:"port"`
	}
	type device struct {
		Prefix      string       `json:"macPrefix"`
		Type        string       `json:"type"`
		Protocol    string       `json:"protocol"`
		Scheme      string       `json:"protocolScheme"`
		Port        int          `json:"port"`
		Credentials []credential `json:"defaultCredentials"`
		// Console is there since metal-operator v0.7.0 makes no BMC without one. No operator opens an IPMI console by itself.
		Console console `json:"console"`
	}
	var devices []device
	for _, entry := range s.Fleet {
		if entry.Enroll != scenario.EnrollEndpoint {
			continue
		}
		for _, name := range entry.BMCNames() {
			bmc := bmcs[name]
			devices = append(devices, device{strings.ReplaceAll(bmc.MAC, ":", ""), "bmc", "Redfish", bmc.Scheme, bmc.Port, []credential{{bmc.Username, bmc.Password}}, console{"IPMI", 623}})
		}
	}
	if devices == nil {
		return nil, nil
	}
	return yaml.Marshal(map[string][]device{"macPrefixes": devices})
}
