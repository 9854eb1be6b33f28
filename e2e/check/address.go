package check

import (
	"net"
	"net/netip"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/e2e/history"
)

// address is a host in one spelling, with a port. An Endpoint has a MAC in
// place of the port: that selects the port in the MAC database, and BMCs may share an IP.
type address struct{ host, portOrMAC string }

// anyName stands for every host name.
const anyName = "*"

// addressBook maps the addresses that lead to a BMC to its name. It asks no resolver, since a check has no side effect.
type addressBook map[address]string

func newAddressBook(fleet history.Fleet) addressBook {
	book := addressBook{}
	enter := func(host, bmc string) {
		_, port, _ := net.SplitHostPort(fleet.Addresses[bmc])
		book[address{host, port}], book[address{host, plainMAC(fleet.MACs[bmc])}] = bmc, bmc
	}
	for bmc, hostPort := range fleet.Addresses {
		host, _, _ := net.SplitHostPort(hostPort)
		enter(plainHost(host), bmc)
		// On loopback the port alone tells the BMC, whatever name is used for this machine.
		if ip, err := netip.ParseAddr(host); err == nil && ip.IsLoopback() {
			enter(anyName, bmc)
		}
	}
	for _, request := range fleet.Requests {
		if request.HostName != "" {
			enter(plainHost(request.HostName), request.BMC)
		}
	}
	return book
}

func plainHost(host string) string {
	host = strings.ToLower(strings.Trim(strings.TrimSpace(host), "[]."))
	ip, err := netip.ParseAddr(host)
	switch {
	case err != nil:
		return host
	case ip.Unmap().IsUnspecified(): // dialling it reaches this machine
		return "127.0.0.1"
	default:
		return ip.WithZone("").Unmap().String()
	}
}

var macSeparators = strings.NewReplacer(":", "", "-", "", ".", "")

func plainMAC(mac string) string { return "mac " + strings.ToLower(macSeparators.Replace(mac)) }

// heldBy returns the BMC whose address is in a BMC object, an Endpoint or an inline bmc. A reference to a BMC holds nothing.
func (b addressBook) heldBy(v *version) string {
	port := func(fields ...string) string {
		number, _, _ := unstructured.NestedInt64(v.Object.Object, fields...)
		return strconv.FormatInt(number, 10)
	}
	var held address
	switch v.Object.GetKind() {
	case "Endpoint":
		held = address{v.text("spec", "ip"), plainMAC(v.text("spec", "macAddress"))}
	case "BMC":
		held = address{v.text("spec", "access", "ip"), port("spec", "protocol", "port")}
	default:
		held = address{v.text("spec", "bmc", "address"), port("spec", "bmc", "protocol", "port")}
	}
	if held.host == "" {
		return ""
	}
	held.host = plainHost(held.host)
	if _, err := netip.ParseAddr(held.host); err != nil && b[held] == "" {
		held.host = anyName
	}
	return b[held]
}
