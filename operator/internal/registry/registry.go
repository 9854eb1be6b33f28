// Package registry receives the reports that hosts send when they boot the discovery image.
package registry

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"time"
)

// MaxReportBytes limits the size of a report. The registry is unauthenticated.
const MaxReportBytes = 1 << 20

// Report is the part of a probe's report that the operator uses.
type Report struct {
	Timestamp         time.Time `json:"timestamp"`
	NetworkInterfaces []struct {
		Name          string   `json:"name"`
		MACAddress    string   `json:"macAddress"`
		IPAddresses   []string `json:"ipAddresses"`
		IPAddress     string   `json:"ipAddress"`
		CarrierStatus string   `json:"carrierStatus"`
	} `json:"networkInterfaces"`
	LLDP []struct {
		Name      string `json:"name"`
		Neighbors []struct {
			ChassisID         string `json:"chassisId"`
			PortID            string `json:"portId"`
			PortDescription   string `json:"portDescription"`
			SystemName        string `json:"systemName"`
			SystemDescription string `json:"systemDescription"`
		} `json:"neighbors"`
	} `json:"lldp"`

	// raw is the whole report, as it was sent.
	raw json.RawMessage
}

// Servers is what the registry needs of an instance's Servers. UUIDs are passed in lower case.
type Servers interface {
	Owns(ctx context.Context, uuid string) bool
	// Reported is called after each report.
	Reported(ctx context.Context, uuid string)
	// Booted records that a host has booted. It returns a NotFound error if the host has no boot configuration.
	Booted(ctx context.Context, uuid string) error
}

// Registry holds the latest report of each of the instance's own servers.
type Registry struct {
	servers Servers

	mu      sync.Mutex // guards reports
	reports map[string]Report
}

// New returns an empty registry.
func New(servers Servers) *Registry { return &Registry{servers: servers, reports: map[string]Report{}} }

// Report returns the latest report of a system.
func (r *Registry) Report(uuid string) (Report, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	report, ok := r.reports[strings.ToLower(uuid)]
	return report, ok
}

// Forget drops the report of a system.
func (r *Registry) Forget(uuid string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.reports, strings.ToLower(uuid))
}

func (r *Registry) store(uuid string, report Report) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reports[uuid] = report
}
