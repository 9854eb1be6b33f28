// Package redfishsim runs a fleet of simulated Redfish BMCs in one process, in
// the manner of net/http/httptest.
//
// Each BMC has its own address, identity and state. Every connection and request
// is recorded in a journal, and faults can be scripted while the fleet runs.
package redfishsim
