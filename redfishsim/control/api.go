// Package control is the HTTP API by which a running fleet is scripted, and a
// client for it. openapi.yaml describes it.
package control

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// BMC describes one BMC. Its password is left out.
type BMC struct {
	Name     string   `json:"name"`
	URL      string   `json:"url"`
	Profile  string   `json:"profile"`
	Mockup   string   `json:"mockup,omitempty"`
	Quirks   []string `json:"quirks,omitempty"`
	MAC      string   `json:"mac"`
	Username string   `json:"username"`
	// Power has the state of each system.
	Power []machine.Power `json:"power"`
}

// HostAction is something done to a host from outside Redfish.
type HostAction string

// The host actions, named as in a scenario's host step.
const (
	PowerOn  HostAction = "powerOn"
	PowerOff HostAction = "powerOff"
	Reboot   HostAction = "reboot"
)

// HostChange changes a host behind the clients' backs. BIOS is applied before Do.
type HostChange struct {
	Do   HostAction        `yaml:"do,omitempty"`
	BIOS map[string]string `yaml:"bios,omitempty"`
}

// Fault is a rule and how often it has fired.
type Fault struct {
	Name   string `json:"name"`
	Fired  int    `json:"fired"`
	Active bool   `json:"active"`
	// Rule is the rule as it would be written.
	Rule json.RawMessage `json:"rule"`
}

// JournalPage is the answer to a query of the journal.
type JournalPage struct {
	Entries []journal.Entry `json:"entries"`
	// Dropped is how many entries, matching or not, were lost to the journal's bound.
	Dropped uint64 `json:"dropped"`
}

// JournalQuery selects the entries that match Filter and come after a sequence number.
type JournalQuery struct {
	Filter journal.Filter
	After  uint64
}

type errorBody struct {
	Error string `json:"error"`
}

func describe(b *redfishsim.BMC) BMC {
	spec := b.Spec()
	described := BMC{
		Name: spec.Name, URL: b.URL(), Profile: spec.Profile, Mockup: spec.Mockup, Quirks: spec.Quirks,
		MAC: b.MAC(), Username: spec.Username,
	}
	for _, system := range b.State().Systems {
		described.Power = append(described.Power, system.Power)
	}
	return described
}

// writtenJSON encodes a value whose keys are those of the YAML files.
func writtenJSON(value any) ([]byte, error) {
	var node yaml.Node
	if err := node.Encode(value); err != nil {
		return nil, err
	}
	return json.Marshal(yamlfile.Plain(&node))
}

func (q JournalQuery) values() url.Values {
	f := q.Filter
	values := url.Values{"from": f.Senders, "bmc": f.BMCs, "method": f.Methods, "path": f.Paths}
	for _, op := range f.Ops {
		values.Add("op", string(op))
	}
	for _, status := range f.Statuses {
		values.Add("status", strconv.Itoa(status))
	}
	if f.Applied != nil {
		values.Set("applied", strconv.FormatBool(*f.Applied))
	}
	values.Set("after", strconv.FormatUint(q.After, 10))
	return values
}

func parseJournalQuery(values url.Values) (JournalQuery, error) {
	q := JournalQuery{Filter: journal.Filter{Senders: values["from"], BMCs: values["bmc"], Methods: values["method"], Paths: values["path"]}}
	for name, texts := range values {
		for _, text := range texts {
			if err := q.set(name, text); err != nil {
				return q, err
			}
		}
	}
	return q, nil
}

func (q *JournalQuery) set(name, text string) error {
	var err error
	switch known := []string{"from", "bmc", "method", "path", "op", "status", "applied", "after"}; {
	case !slices.Contains(known, name):
		return errors.New(yamlfile.Unknown("parameter", name, known))
	case name == "op":
		q.Filter.Ops = append(q.Filter.Ops, journal.Op(text))
		return journal.Op(text).Validate()
	case name == "status":
		var status int
		status, err = strconv.Atoi(text)
		q.Filter.Statuses = append(q.Filter.Statuses, status)
	case name == "applied":
		q.Filter.Applied = new(bool)
		*q.Filter.Applied, err = strconv.ParseBool(text)
	case name == "after":
		q.After, err = strconv.ParseUint(text, 10, 64)
	}
	if err != nil {
		return fmt.Errorf("%q is not a valid value for %s", text, name)
	}
	return nil
}
