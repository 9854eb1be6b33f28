// Package registry receives the reports that hosts send when they boot the discovery image.
package registry

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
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
}

// Registry holds the latest report of each of the instance's own servers.
type Registry struct {
	owns     func(ctx context.Context, uuid string) bool
	reported func(ctx context.Context, uuid string)

	mu      sync.Mutex // guards reports
	reports map[string]Report
}

// New returns a registry that takes reports for the UUIDs that owns accepts,
// and calls reported after each. UUIDs are passed in lower case.
func New(owns func(context.Context, string) bool, reported func(context.Context, string)) *Registry {
	return &Registry{owns: owns, reported: reported, reports: map[string]Report{}}
}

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

// Handler serves POST /register.
func (r *Registry) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /register", r.register)
	return mux
}

func (r *Registry) register(w http.ResponseWriter, request *http.Request) {
	var body struct {
		SystemUUID string `json:"systemUUID"`
		Data       Report `json:"data"`
	}
	err := json.NewDecoder(http.MaxBytesReader(w, request.Body, MaxReportBytes)).Decode(&body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, "the report is larger than 1 MiB", http.StatusRequestEntityTooLarge)
		return
	}
	if err != nil {
		http.Error(w, "the report is not valid JSON: "+err.Error(), http.StatusBadRequest)
		return
	}
	uuid := strings.ToLower(body.SystemUUID)
	if !r.owns(request.Context(), uuid) {
		http.Error(w, "this instance has no Server with that systemUUID", http.StatusNotFound)
		return
	}
	r.mu.Lock()
	r.reports[uuid] = body.Data
	r.mu.Unlock()
	r.reported(request.Context(), uuid)
	w.WriteHeader(http.StatusCreated)
}
