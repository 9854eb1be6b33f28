package bmc

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// vendor is what cannot be learnt from a BMC by asking or by trying.
type vendor struct {
	name string
	// aliases are the first words of its names, and its keys under Oem, in lower case.
	aliases []string
	// restartCommand restarts the BMC over SSH.
	restartCommand string
	// needsBootMode means that newer boards fall back to Legacy unless every override names UEFI.
	needsBootMode bool
}

var vendors = []vendor{
	{name: "Dell", aliases: []string{"dell"}, restartCommand: "racadm racreset"},
	{name: "HPE", aliases: []string{"hpe", "hp", "hewlett", "hewlett-packard"}, restartCommand: "reset /map1"},
	{name: "Lenovo", aliases: []string{"lenovo"}, restartCommand: "resetsp"},
	{name: "Supermicro", aliases: []string{"supermicro", "super"}, needsBootMode: true},
}

// dellJobHoldsValues is the message with which iDRAC refuses BIOS values while a job is scheduled or running.
const dellJobHoldsValues = "SYS011"

// saysBusy fits the ids and the words of messages that come with a 400, although the same request will work later.
var saysBusy = regexp.MustCompile(`\b(` + strings.Join([]string{
	dellJobHoldsValues, "SYS518", "RAC0679", "LC068", // iDRAC
	"InvalidOperationForSystemState", "UnableToModifyDuringSystemPOST", `ResourceNotReady\w*`, // iLO
	"ServiceTemporarilyUnavailable", "ServiceShuttingDown", "ResourceInUse", "ResourceInStandby", // DMTF's Base registry
	"(?i:not ready|temporarily unavailable|try again later)",
}, "|") + `)\b`)

// vendorNamed returns the zero vendor for a name that is not known.
func vendorNamed(name string) vendor {
	word, _, _ := strings.Cut(strings.ToLower(name), " ")
	for _, known := range vendors {
		if slices.Contains(known.aliases, word) {
			return known
		}
	}
	return vendor{}
}

// vendorOfOEM returns the name of the vendor whose key an Oem object has, or nothing.
func vendorOfOEM(oem json.RawMessage) string {
	var extensions map[string]json.RawMessage
	_ = json.Unmarshal(oem, &extensions) // there may be none
	for _, known := range vendors {
		for key := range extensions {
			if slices.Contains(known.aliases, strings.ToLower(key)) {
				return known.name
			}
		}
	}
	return ""
}
