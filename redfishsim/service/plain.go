package service

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// plainProperties lists, by schema, the settings that a BMC stores and shows
// but does not act on. Each is writable on a resource that has it.
var plainProperties = map[string][]string{
	"ComputerSystem": {
		"AssetTag", "HostName", "IndicatorLED", "LocationIndicatorActive", "PowerRestorePolicy",
		"Boot/HttpBootUri", "Boot/UefiTargetBootSourceOverride", "Boot/BootNext",
	},
	"Chassis": {"AssetTag", "IndicatorLED", "LocationIndicatorActive"},
	"Drive":   {"IndicatorLED", "LocationIndicatorActive"},
	"Manager": {"DateTimeLocalOffset", "ServiceIdentification", "GraphicalConsole/ServiceEnabled", "CommandShell/ServiceEnabled"},
	"ManagerNetworkProtocol": {
		"NTP/ProtocolEnabled", "NTP/NTPServers", "SSH/ProtocolEnabled", "IPMI/ProtocolEnabled", "SNMP/ProtocolEnabled",
		"HTTP/ProtocolEnabled", "SSDP/ProtocolEnabled", "KVMIP/ProtocolEnabled", "VirtualMedia/ProtocolEnabled",
		"NTP/Port", "SSH/Port", "IPMI/Port", "SNMP/Port", "HTTP/Port", "HTTPS/Port", "KVMIP/Port", "VirtualMedia/Port",
	},
	"HostInterface":     {"InterfaceEnabled", "CredentialBootstrapping/Enabled", "CredentialBootstrapping/EnableAfterReset"},
	"EthernetInterface": {"HostName", "StaticNameServers", "DHCPv4/DHCPEnabled"},
}

var plainChoices = map[string][]string{
	"IndicatorLED":       {"Lit", "Blinking", "Off"},
	"PowerRestorePolicy": {"AlwaysOn", "AlwaysOff", "LastState"},
}

func (r *resource) storePlainProperties() {
	paths := slices.DeleteFunc(slices.Clone(plainProperties[document.Type(r.body)]), func(path string) bool {
		return !has(r.body, strings.Split(path, "/")...)
	})
	if len(paths) == 0 {
		return
	}
	r.addView(func(c *call, body document.Object) {
		for path, value := range c.state.Properties(r.uri) {
			set(body, value, strings.Split(path, "/")...)
		}
	})
	r.addEdit(func(c *call, e *edit) {
		draft := document.Object{}
		maps.Copy(draft, c.state.Properties(r.uri))
		writable := fields{}
		for _, path := range paths {
			writable[path] = plainField(r.body, draft, path)
		}
		e.offer(writable, func() { c.state.SetProperties(r.uri, draft) })
	})
}

// plainField accepts a value of the type that the model has at path.
func plainField(model, draft document.Object, path string) field {
	keep := func(read field, value func() any) field {
		return read.then(func() *flaw {
			draft[path] = value()
			return nil
		})
	}
	if strings.HasSuffix(path, "/Port") {
		var port int
		return keep(intField(&port, 1, math.MaxUint16), func() any { return port })
	}
	names := strings.Split(path, "/")
	switch document.Get[any](model, names...).(type) {
	case bool:
		var flag bool
		return keep(boolField(&flag), func() any { return flag })
	case []any:
		list, stored := draft[path].([]string)
		if !stored {
			list = document.Items[string](model, names...)
		}
		return keep(listField(&list), func() any { return list })
	}
	var text string
	read := textField(&text)
	if choices := plainChoices[path]; choices != nil {
		read = choiceField(&text, choices...)
	}
	return keep(read, func() any { return text })
}
