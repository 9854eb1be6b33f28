package check

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

var (
	// resetTypes and bootTargets are all that Redfish has, of which the simulator carries out only some.
	resetTypes = []string{
		"On", "ForceOn", "ForceOff", "GracefulShutdown", "GracefulRestart", "ForceRestart", "PowerCycle", "FullPowerCycle",
		"PushPowerButton", "Nmi", "Suspend", "Pause", "Resume",
	}
	bootTargets = []string{
		"None", "Pxe", "Floppy", "Cd", "Usb", "Hdd", "BiosSetup", "Utilities", "Diags", "UefiShell", "UefiTarget",
		"SDCard", "UefiHttp", "RemoteDrive", "UefiBootNext", "Recovery",
	}
	// commonKeys are known even in a run where no request had them.
	commonKeys = []string{
		"ResetType", "Boot", "BootOrder", "BootSourceOverrideEnabled", "BootSourceOverrideMode", "BootSourceOverrideTarget",
		"Attributes", "UserName", "Password", "RoleId", "Enabled",
	}
)

// bodyCaveat points out a reset type or a boot target that Redfish lacks, or a key that is almost a known one. Other keys may be a vendor's.
func bodyCaveat(wanted map[string]any, requests []journal.Entry) string {
	if wanted == nil {
		return ""
	}
	if reset, isText := wanted["ResetType"].(string); isText && !slices.Contains(resetTypes, reset) {
		return yamlfile.Unknown("ResetType", reset, resetTypes)
	}
	boot, _ := wanted["Boot"].(map[string]any)
	if target, isText := boot["BootSourceOverrideTarget"].(string); isText && !slices.Contains(bootTargets, target) {
		return yamlfile.Unknown("BootSourceOverrideTarget", target, bootTargets)
	}
	known := slices.Clone(commonKeys)
	for _, request := range requests {
		var body map[string]any
		if request.Body != "" && json.Unmarshal([]byte(request.Body), &body) == nil {
			known = append(known, keysIn(body)...)
		}
	}
	if key, meant := nearMiss(keysIn(wanted), known); key != "" {
		return fmt.Sprintf("no request had the key %s in its body; did you mean %s?", key, meant)
	}
	return ""
}

// nearMiss returns the first of keys that is unknown but at most one letter off a known key, and that key.
func nearMiss(keys, known []string) (key, meant string) {
	for _, key := range keys {
		i := slices.IndexFunc(known, func(other string) bool {
			return levenshtein.ComputeDistance(strings.ToLower(key), strings.ToLower(other)) <= 1
		})
		if i >= 0 && !slices.Contains(known, key) {
			return key, known[i]
		}
	}
	return "", ""
}

// keysIn returns the keys of an object, and of the objects under them.
func keysIn(object map[string]any) (keys []string) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		inner, _ := object[key].(map[string]any)
		keys = append(append(keys, key), keysIn(inner)...)
	}
	return keys
}
