package check

import (
	"cmp"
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
	// bootKeys lie under Boot. They and commonKeys are known even in a run where no request had them.
	bootKeys   = []string{"BootOrder", "BootSourceOverrideEnabled", "BootSourceOverrideMode", "BootSourceOverrideTarget"}
	commonKeys = append([]string{"ResetType", "Boot", "Attributes", "UserName", "Password", "RoleId", "Enabled"}, bootKeys...)
)

// bodyCaveat points out a reset type or a boot target that Redfish lacks, or a key that is almost a known one or at the wrong depth. Other keys may be a vendor's.
func bodyCaveat(wanted map[string]any, requests []journal.Entry) string {
	if wanted == nil {
		return ""
	}
	boot, _ := wanted["Boot"].(map[string]any)
	if unknown := cmp.Or(unknownChoice(wanted, "ResetType", resetTypes), unknownChoice(boot, "BootSourceOverrideTarget", bootTargets)); unknown != "" {
		return unknown
	}
	known, atTop, under := slices.Clone(commonKeys), map[string]bool{}, map[string]string{}
	for _, key := range bootKeys {
		under[key] = "Boot"
	}
	for _, request := range requests {
		var body map[string]any
		if request.Body == "" || json.Unmarshal([]byte(request.Body), &body) != nil {
			continue
		}
		known = append(known, keysIn(body)...)
		for top, value := range body {
			inner, _ := value.(map[string]any)
			for key := range inner {
				under[key] = min(cmp.Or(under[key], top), top)
			}
			atTop[top] = true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		if under[key] != "" && !atTop[key] {
			return fmt.Sprintf("no request had the key %s at the top of its body; did you mean {%s: {%[1]s: ...}}?", key, under[key])
		}
	}
	if key, meant := nearMiss(keysIn(wanted), known); key != "" {
		return fmt.Sprintf("no request had the key %s in its body; did you mean %s?", key, meant)
	}
	return ""
}

// unknownChoice points out a value of a key, or an item of its list, that is not among the choices.
func unknownChoice(wanted map[string]any, key string, choices []string) string {
	values, isList := wanted[key].([]any)
	if !isList {
		values = []any{wanted[key]}
	}
	for _, value := range values {
		if text, isText := value.(string); isText && !slices.Contains(choices, text) {
			return yamlfile.Unknown(key, text, choices)
		}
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
