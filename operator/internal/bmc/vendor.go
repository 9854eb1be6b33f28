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
	// update is how it takes SimpleUpdate.
	update updateStyle
}

// updateStyle is the zero value for a BMC that keeps to the standard.
type updateStyle struct {
	// readsImage means that the image says what it is for, and that the BMC wants no Targets.
	readsImage bool
	// targetsResource means that Targets names the Bios or the Manager, and not an entry of the inventory.
	targetsResource bool
	// takesApplyTime means that an apply time is taken even where none is advertised.
	takesApplyTime bool
	// queuesJobs means that each task is a job of the manager too, which outlasts it. Without either, nothing is staged.
	queuesJobs bool
}

var vendors = []vendor{
	{name: "Dell", aliases: []string{"dell"}, restartCommand: "racadm racreset", update: updateStyle{readsImage: true, takesApplyTime: true, queuesJobs: true}},
	{name: "HPE", aliases: []string{"hpe", "hp", "hewlett", "hewlett-packard"}, restartCommand: "reset /map1", update: updateStyle{readsImage: true}},
	{name: "Lenovo", aliases: []string{"lenovo"}, restartCommand: "resetsp", update: updateStyle{readsImage: true}},
	{name: "Supermicro", aliases: []string{"supermicro", "super"}, needsBootMode: true, update: updateStyle{targetsResource: true, takesApplyTime: true}},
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
