package service

import (
	"cmp"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// maxAddresses bounds each list of static addresses.
const maxAddresses = 16

// check is a field that keeps nothing, for a value that is stored as it came.
type check = field

// networkSettings are the properties of the BMC's own interface that need more checking than
// plainProperties get. They are stored and shown; the BMC stays at the address that it listens on.
var networkSettings = map[string]check{
	"MTUSize":              intCheck(576, 9216),
	"VLAN/VLANEnable":      boolCheck,
	"VLAN/Tagged":          boolCheck,
	"VLAN/VLANId":          intCheck(0, 4094),
	"VLAN/VLANPriority":    intCheck(0, 7),
	"DHCPv4/UseDNSServers": boolCheck,
	"DHCPv6/OperatingMode": func(value any) *flaw {
		return choiceField(new(string), "Stateful", "Stateless", "Disabled", "Enabled")(value)
	},
}

// addressLists describes the items of the lists of static addresses.
var addressLists = map[string]map[string]check{
	"IPv4StaticAddresses":       {"Address": ipCheck(4), "SubnetMask": maskCheck, "Gateway": ipCheck(4)},
	"IPv6StaticAddresses":       {"Address": ipCheck(6), "PrefixLength": intCheck(0, 128)},
	"IPv6StaticDefaultGateways": {"Address": ipCheck(6), "PrefixLength": intCheck(0, 128)},
}

func (m *Model) bindManagerNetwork(manager *resource) {
	for _, body := range m.tree.Members(m.tree.Follow(manager.body, "EthernetInterfaces")) {
		if document.Type(body) == "EthernetInterface" {
			m.at(body).addView(showNetwork)
			m.at(body).addEdit(offerNetwork)
		}
	}
}

func offerNetwork(c *call, e *edit) {
	uri, current := c.resource.uri, c.render().body
	draft, writable := document.Object{}, fields{}
	for path, check := range networkSettings {
		if has(current, strings.Split(path, "/")...) {
			writable[path] = func(value any) *flaw {
				draft[path] = value
				return check(value)
			}
		}
	}
	for name, checks := range addressLists {
		if has(current, name) {
			writable[name] = func(value any) (problem *flaw) {
				draft[name], problem = editAddresses(document.Items[document.Object](current, name), value, checks)
				return problem
			}
		}
	}
	e.offer(writable, func() {
		stored := document.Object{}
		maps.Copy(stored, c.state.Properties(uri))
		maps.Copy(stored, draft)
		c.state.SetProperties(uri, stored)
	})
}

// editAddresses follows the rules for arrays: null removes an item, an object is merged into it,
// and a shorter list drops the rest.
func editAddresses(current []document.Object, value any, checks map[string]check) ([]any, *flaw) {
	shape := wrongType("an array of at most " + strconv.Itoa(maxAddresses) + " objects")
	items, isArray := value.([]any)
	if !isArray || len(items) > maxAddresses {
		return nil, shape
	}
	edited := []any{}
	for i, item := range items {
		changes, isObject := item.(document.Object)
		if item == nil || isObject && len(changes) == 0 && i >= len(current) {
			continue
		}
		if !isObject {
			return nil, shape
		}
		var address document.Object
		if i < len(current) {
			address = current[i]
		}
		if problem := checkAddress(changes, checks); problem != nil {
			return nil, problem
		}
		if address = document.Merge(address, changes); address["Address"] == nil {
			return nil, badFormat("each item needs an Address")
		}
		edited = append(edited, address)
	}
	return edited, nil
}

func checkAddress(address document.Object, checks map[string]check) *flaw {
	for _, name := range slices.Sorted(maps.Keys(address)) {
		if checks[name] == nil {
			return badFormat("an item may have only " + strings.Join(slices.Sorted(maps.Keys(checks)), ", "))
		}
		if problem := checks[name](address[name]); problem != nil && address[name] != nil {
			problem.reason = "in " + name + ", " + problem.reason
			return problem
		}
	}
	return nil
}

func showNetwork(c *call, body document.Object) {
	for _, address := range document.Items[document.Object](body, "IPv4Addresses") {
		if address["Address"] == listenerLabel && !c.model().isCapture() {
			showLease(address, c.listener())
		}
	}
	stored := c.state.Properties(c.resource.uri)
	for path, value := range stored {
		set(body, value, strings.Split(path, "/")...)
	}
	// What is in use follows the settings, but only those that a client has written.
	wrote := func(paths ...string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return stored[path] != nil })
	}
	dhcp := document.Get[bool](body, "DHCPv4", "DHCPEnabled")
	static := staticInUse(body, "IPv4StaticAddresses", nil)
	if wrote("IPv4StaticAddresses", "DHCPv4/DHCPEnabled") && !dhcp && len(static) > 0 {
		refresh(body, static, "IPv4Addresses")
	}
	if wrote("IPv6StaticAddresses") {
		others := slices.DeleteFunc(document.Get[[]any](body, "IPv6Addresses"), func(item any) bool {
			address, _ := item.(document.Object)
			return address["AddressOrigin"] == "Static"
		})
		static := staticInUse(body, "IPv6StaticAddresses", document.Object{"AddressState": "Preferred"})
		refresh(body, append(static, others...), "IPv6Addresses")
	}
	if wrote("StaticNameServers") {
		refresh(body, nameServers(c.resource.body, body), "NameServers")
	}
}

// staticInUse returns a list of static addresses as the list of those in use has them.
func staticInUse(body document.Object, list string, more document.Object) []any {
	addresses := []any{}
	for _, address := range document.Items[document.Object](body, list) {
		address = document.Merge(address, more)
		address["AddressOrigin"] = "Static"
		addresses = append(addresses, address)
	}
	return addresses
}

// nameServers returns the static ones, and then those that the model had from elsewhere.
func nameServers(model, body document.Object) []string {
	servers := append([]string{}, document.Get[[]string](body, "StaticNameServers")...)
	for _, server := range document.Items[string](model, "NameServers") {
		if !slices.Contains(document.Items[string](model, "StaticNameServers"), server) && !slices.Contains(servers, server) {
			servers = append(servers, server)
		}
	}
	return servers
}

// listener returns the IPv4 address that the client reached, or else loopback.
func (c *call) listener() netip.Addr {
	var address netip.Addr
	if local, ok := c.ctx.Value(http.LocalAddrContextKey).(*net.TCPAddr); ok && local.IP.To4() != nil {
		address = local.AddrPort().Addr().Unmap()
	}
	return cmp.Or(address, netip.AddrFrom4([4]byte{127, 0, 0, 1}))
}

// showLease puts an address in a /24 whose last host is the gateway.
func showLease(lease document.Object, address netip.Addr) {
	gateway := address.As4()
	gateway[3] = 254
	lease["Address"], lease["SubnetMask"] = address.String(), "255.255.255.0"
	lease["Gateway"] = netip.AddrFrom4(gateway).String()
}

func boolCheck(value any) *flaw { return boolField(new(bool))(value) }

func intCheck(least, most int) check {
	return func(value any) *flaw { return intField(new(int), least, most)(value) }
}

func ipCheck(version int) check {
	return func(value any) *flaw {
		text, _ := value.(string)
		if ip, err := netip.ParseAddr(text); err != nil || ip.Is4() != (version == 4) || ip.Zone() != "" {
			return badFormat("it must be an IPv" + strconv.Itoa(version) + " address")
		}
		return nil
	}
}

func maskCheck(value any) *flaw {
	text, _ := value.(string)
	if _, bits := net.IPMask(net.ParseIP(text).To4()).Size(); bits == 0 {
		return badFormat("it must be a mask such as 255.255.255.0")
	}
	return nil
}
