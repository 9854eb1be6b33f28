package gate

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gophercloud/gophercloud/v2/openstack/baremetal/v1/nodes"
	"github.com/gophercloud/gophercloud/v2/pagination"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// otherAddressKeys are the keys of driver_info in which drivers other than Redfish have the BMC's address.
var otherAddressKeys = []string{"ipmi_address", "ilo_address", "drac_address", "irmc_address"}

// lookUp returns the node that the host's annotation names, or else the only one with its BMC and system.
func (i *Ironic) lookUp(ctx context.Context, host Host) (*nodes.Node, error) {
	if id := strings.TrimSpace(host.Annotations[v1alpha1.IronicNodeAnnotation]); id != "" {
		node, err := i.get(ctx, url.PathEscape(id))
		if err == nil && node.UUID == "" {
			err = fmt.Errorf("%q is no node", id)
		}
		if err == nil {
			err = i.checkNotMistaken(ctx, host, node)
		}
		if err != nil {
			return nil, fmt.Errorf("its annotation %s: %w", v1alpha1.IronicNodeAnnotation, err)
		}
		return node, nil
	}
	all, err := i.list(ctx)
	if err != nil {
		return nil, err
	}
	return match(host, all)
}

// checkNotMistaken fails if a node is not known to be the host, and another is. A
// node may well go by an address that the host does not, so a mismatch alone proves nothing.
func (i *Ironic) checkNotMistaken(ctx context.Context, host Host, node *nodes.Node) error {
	if system, atBMC := systemAt(host, *node); atBMC && isSystem(host, system) {
		return nil
	}
	all, err := i.list(ctx)
	if other, _ := match(host, all); other != nil {
		return fmt.Errorf("it names node %s, but node %s has the host's BMC and system", cmp.Or(node.Name, node.UUID), cmp.Or(other.Name, other.UUID))
	}
	return err
}

// list reads all pages of nodes, once for all hosts.
func (i *Ironic) list(ctx context.Context) ([]nodes.Node, error) {
	i.listing.Lock()
	defer i.listing.Unlock()
	if i.listed != nil {
		return i.listed, nil
	}
	// The link to the next page is not followed: older releases leave the fields out of it.
	options := nodes.ListOpts{Fields: []string{"uuid", "name", "driver_info"}}
	all := []nodes.Node{}
	for {
		var page []nodes.Node
		err := retry(ctx, mayPassInIronic, func() error {
			return nodes.List(i.Client, options).EachPage(ctx, func(_ context.Context, p pagination.Page) (_ bool, err error) {
				page, err = nodes.ExtractNodes(p)
				return false, err
			})
		})
		if err != nil {
			return nil, explain("listing Ironic's nodes", err)
		}
		if len(page) == 0 || page[len(page)-1].UUID == options.Marker {
			i.listed = all
			return all, nil
		}
		all, options.Marker = append(all, page...), page[len(page)-1].UUID
	}
}

// match never guesses: to reboot the wrong node is worse than to ask for the annotation.
func match(host Host, all []nodes.Node) (*nodes.Node, error) {
	var found []*nodes.Node
	var names, nearby []string
	for _, node := range all {
		if system, atBMC := systemAt(host, node); atBMC && isSystem(host, system) {
			found, names = append(found, &node), append(names, cmp.Or(node.Name, node.UUID))
		} else if atBMC {
			nearby = append(nearby, cmp.Or(node.Name, node.UUID))
		}
	}
	addresses, port := host.addresses()
	bmc := fmt.Sprintf("%s, port %d", strings.Join(addresses, " or "), port)
	remedy := "name its node in the annotation " + v1alpha1.IronicNodeAnnotation
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fmt.Errorf("several nodes of Ironic match it (%s): %s", strings.Join(names, ", "), remedy)
	case len(nearby) > 0:
		return nil, fmt.Errorf("of the nodes with its BMC (%s), none is known to be its system: %s",
			strings.Join(nearby, ", "), remedy)
	}
	return nil, fmt.Errorf("no node of Ironic has the BMC %s: %s", bmc, remedy)
}

// systemAt reports whether a node has the host's BMC, and returns the URI of its system if it names one.
func systemAt(host Host, node nodes.Node) (system string, atBMC bool) {
	info := func(key string) string { text, _ := node.DriverInfo[key].(string); return strings.TrimSpace(text) }
	names, port := host.addresses()
	isNamed := func(address string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return normalHost(name) == normalHost(address) })
	}
	address := info("redfish_address")
	if address == "" {
		// With bridging, the address is that of a chassis, and not of the node's own BMC.
		return "", cmp.Or(info("ipmi_bridging"), "no") == "no" &&
			slices.ContainsFunc(otherAddressKeys, func(key string) bool { return isNamed(info(key)) })
	}
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return "", false
	}
	usualPort := map[string]string{"http": "80", "https": "443"}[parsed.Scheme]
	return info("redfish_system_id"),
		isNamed(parsed.Hostname()) && cmp.Or(parsed.Port(), usualPort) == strconv.Itoa(int(port))
}

// normalHost gives every spelling of an IP address or a host name the same form. It resolves no name.
func normalHost(name string) string {
	if ip, err := netip.ParseAddr(strings.Trim(name, "[]")); err == nil {
		return ip.Unmap().String()
	}
	return strings.ToLower(strings.TrimSuffix(name, "."))
}

// isSystem reports whether a system of the host's BMC, which is empty for "the only one", is surely the host.
func isSystem(host Host, system string) bool {
	system = strings.TrimSuffix(system, "/")
	switch uri := strings.TrimSuffix(host.Spec.SystemURI, "/"); {
	case system != "" && uri != "":
		return system == uri
	case system != "" && strings.EqualFold(path.Base(system), cmp.Or(host.Status.SystemUUID, host.Spec.SystemUUID)):
		return true
	case host.BMC != nil && host.BMC.Status.Machine != nil && len(host.BMC.Status.Machine.SystemUUIDs) > 0:
		return len(host.BMC.Status.Machine.SystemUUIDs) == 1
	default:
		// The operator serves a host that chooses no system only on a BMC that has just one.
		return uri == "" && host.Spec.SystemUUID == ""
	}
}
