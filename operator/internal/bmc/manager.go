package bmc

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// Manager describes the BMC itself.
type Manager struct {
	URI string
	// ID is for an [Identity]. It is empty if the manager has neither a UUID nor a serial number.
	ID string

	Manufacturer, Model, PartNumber, SerialNumber, FirmwareVersion string

	Power   v1alpha1.PowerState
	Enabled bool
	// Interrupted is when the BMC last failed to answer or needed a login, as it does when it restarts.
	Interrupted time.Time
}

// Manager reads the manager with the given UUID, or the hosts' own if that is empty.
func (r Reader) Manager(ctx context.Context, uuid string) (Manager, error) {
	var described Manager
	err := r.conn.do(ctx, func(client *gofish.APIClient) error {
		manager, err := r.conn.findManager(client, uuid)
		if err != nil {
			return err
		}
		described = Manager{
			URI:             manager.ODataID,
			ID:              clip(managerID(manager)),
			Manufacturer:    clip(r.conn.manufacturerOf(client, manager)),
			Model:           clip(manager.Model),
			PartNumber:      clip(manager.PartNumber),
			SerialNumber:    clip(manager.SerialNumber),
			FirmwareVersion: clip(manager.FirmwareVersion),
			Power:           powerState(manager.PowerState),
			Enabled:         manager.Status.State == "" || manager.Status.State == schemas.EnabledState,
			Interrupted:     r.conn.interrupted,
		}
		return nil
	})
	return described, err
}

// manufacturerOf looks further where the manager names none, as on iDRAC, iLO and XCC.
func (c *Conn) manufacturerOf(client *gofish.APIClient, manager *schemas.Manager) string {
	name := cmp.Or(manager.Manufacturer, client.Service.Vendor, vendorOfOEM(manager.OEM), vendorOfOEM(client.Service.OEM))
	if name != "" {
		return name
	}
	hosts, _ := c.knownHosts(client) // a BMC that cannot list its hosts is still described
	return cmp.Or(convert(hosts, func(host System) string { return host.Manufacturer })...)
}

func readManager(client *gofish.APIClient, uri string) (*schemas.Manager, error) {
	manager := &schemas.Manager{}
	tags, err := getJSON(client, uri, manager)
	manager.ODataID, manager.ODataEtag = cmp.Or(manager.ODataID, uri), cmp.Or(tags.header, tags.body)
	return manager, err
}

// readManagers returns those that can be read, and the first error.
func (c *Conn) readManagers(client *gofish.APIClient) (managers []*schemas.Manager, firstErr error) {
	links, firstErr := memberLinks(client, c.root.Managers)
	for _, link := range links {
		manager, err := readManager(client, link)
		if err == nil {
			managers = append(managers, manager)
		} else if firstErr = cmp.Or(firstErr, err); c.endsListing(err) {
			return managers, err
		}
	}
	return managers, firstErr
}

func (c *Conn) findManager(client *gofish.APIClient, uuid string) (*schemas.Manager, error) {
	fits := func(manager *schemas.Manager) bool { return uuid == "" || strings.EqualFold(uuid, manager.UUID) }
	if uri, known := c.survey.managerURIs[uuid]; known {
		manager, err := readManager(client, uri)
		if err == nil && fits(manager) && (uuid != "" || !isStandby(manager)) ||
			err != nil && !HasStatus(c.classify(err), http.StatusNotFound) {
			return manager, err
		}
	}
	managers, err := c.readManagers(client)
	listed := len(managers)
	managers = slices.DeleteFunc(managers, func(manager *schemas.Manager) bool { return !fits(manager) })
	if len(managers) == 0 || c.endsListing(err) {
		message := fmt.Sprintf("none of the BMC's %d managers fits bmcUUID %q", listed, uuid)
		return nil, cmp.Or[error](err, &Error{Status: http.StatusNotFound, Message: message})
	}
	chosen := managers[0]
	if uuid == "" && (len(managers) > 1 || err != nil) {
		hosts, hostsErr := c.knownHosts(client)
		chosen = slices.MaxFunc(managers, func(a, b *schemas.Manager) int { return c.rank(a, hosts) - c.rank(b, hosts) })
		// The manager that could not be read may be the right one.
		if err != nil && !manages(chosen, hosts) || c.endsListing(hostsErr) {
			return nil, cmp.Or(err, hostsErr)
		}
		if hostsErr != nil {
			return chosen, nil //nolint:nilerr // a BMC that cannot list its hosts must still take a restart
		}
	}
	c.survey.managerURIs[uuid] = chosen.ODataID
	return chosen, nil
}

// rank is highest for the manager that a BMC object without a bmcUUID stands for. Each sign outweighs all later ones.
func (c *Conn) rank(manager *schemas.Manager, hosts []System) (rank int) {
	for _, sign := range []bool{
		!isStandby(manager),
		manages(manager, hosts),
		sameURI(manager.ODataID, c.root.Links.ManagerProvidingService.String()),
		manager.ManagerType != schemas.AuxiliaryControllerManagerType,
		manager.ManagerType == schemas.BMCManagerType,
	} {
		if rank *= 2; sign {
			rank++
		}
	}
	return rank
}

func isStandby(manager *schemas.Manager) bool {
	idle := []schemas.State{"StandbyOffline", "StandbySpare", "Disabled", "Absent", "UnavailableOffline"}
	return slices.Contains(idle, manager.Status.State)
}

func manages(manager *schemas.Manager, hosts []System) bool {
	return slices.ContainsFunc(hosts, func(host System) bool {
		return slices.ContainsFunc(host.links.Links.ManagedBy, func(link schemas.Link) bool {
			return sameURI(link.String(), manager.ODataID)
		})
	})
}

func sameURI(a, b string) bool { return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/") }

// ConsoleManager returns the UUID of the first manager, by URI, that has a graphical console, or nothing.
// It tells the host's own manager from those of its cards.
func (r Reader) ConsoleManager(ctx context.Context) (string, error) {
	var managers []*schemas.Manager
	err := r.conn.do(ctx, func(client *gofish.APIClient) (err error) {
		if managers, err = r.conn.readManagers(client); len(managers) > 0 && isRefusal(r.conn.classify(err)) {
			return nil
		}
		return err
	})
	slices.SortFunc(managers, func(a, b *schemas.Manager) int { return strings.Compare(a.ODataID, b.ODataID) })
	for _, manager := range managers {
		console := manager.GraphicalConsole
		if !isStandby(manager) && (console.MaxConcurrentSessions > 0 || len(console.ConnectTypesSupported) > 0) {
			return manager.UUID, err
		}
	}
	return "", err
}
