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

// Reader reads from a BMC and can change nothing.
type Reader struct{ conn *Conn }

// Reader returns the read-only view of the connection.
func (c *Conn) Reader() Reader { return Reader{c} }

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

// System describes a host.
type System struct {
	URI string
	// UUID is in lower case.
	UUID string

	Manufacturer, Model, SKU, SerialNumber, BIOSVersion, IndicatorLED string

	Power       v1alpha1.PowerState
	MemoryBytes int64
	BootOrder   []string
	// Bootable is false for a system with no boot override, such as a GPU baseboard.
	Bootable bool

	// resource, if set, saves reading the system again for its links.
	resource *schemas.ComputerSystem
}

// Manager reads the manager with the given UUID, or the first one if that is empty.
func (r Reader) Manager(ctx context.Context, uuid string) (Manager, error) {
	var described Manager
	err := r.conn.do(ctx, func(client *gofish.APIClient) error {
		manager, err := r.conn.findManager(client, uuid)
		if err != nil {
			return err
		}
		described = Manager{
			URI:             manager.ODataID,
			ID:              managerID(manager),
			Manufacturer:    cmp.Or(manager.Manufacturer, client.Service.Vendor), // iDRAC, iLO and XCC name none on the manager
			Model:           manager.Model,
			PartNumber:      manager.PartNumber,
			SerialNumber:    manager.SerialNumber,
			FirmwareVersion: manager.FirmwareVersion,
			Power:           powerState(manager.PowerState),
			Enabled:         manager.Status.State == "" || manager.Status.State == schemas.EnabledState,
			Interrupted:     r.conn.interrupted,
		}
		return nil
	})
	return described, err
}

func (c *Conn) findManager(client *gofish.APIClient, uuid string) (*schemas.Manager, error) {
	fits := func(manager *schemas.Manager) bool { return uuid == "" || strings.EqualFold(uuid, manager.UUID) }
	if uri, known := c.survey.managerURIs[uuid]; known {
		manager, err := schemas.GetManager(client, uri)
		if err == nil && fits(manager) || err != nil && !HasStatus(c.classify(err), http.StatusNotFound) {
			return manager, err
		}
	}
	managers, err := client.Service.Managers()
	if err != nil {
		return nil, err
	}
	index := slices.IndexFunc(managers, fits)
	if index < 0 {
		return nil, &Error{Status: http.StatusNotFound, Message: fmt.Sprintf("none of the BMC's %d managers fits bmcUUID %q", len(managers), uuid)}
	}
	c.survey.managerURIs[uuid] = managers[index].ODataID
	return managers[index], nil
}

// Systems reads every system, in the BMC's order.
func (r Reader) Systems(ctx context.Context) ([]System, error) { return r.systems(ctx, false) }

// KnownSystems is [Reader.Systems] for a caller that needs only to know which there are. Their state may be an hour old.
func (r Reader) KnownSystems(ctx context.Context) ([]System, error) { return r.systems(ctx, true) }

func (r Reader) systems(ctx context.Context, oldWillDo bool) (systems []System, err error) {
	err = r.conn.do(ctx, func(client *gofish.APIClient) error {
		if !oldWillDo || r.conn.survey.systems == nil {
			found, err := client.Service.Systems()
			if err != nil {
				return err
			}
			r.conn.survey.systems = convert(found, describeSystem)
		}
		systems = slices.Clone(r.conn.survey.systems)
		return nil
	})
	return systems, err
}

// System reads one system.
func (r Reader) System(ctx context.Context, uri string) (System, error) {
	var described System
	err := r.conn.doOnSystem(ctx, uri, func(system *schemas.ComputerSystem) error {
		described = describeSystem(system)
		// After a board swap, the old UUID must not go into a new Server.
		if i := slices.IndexFunc(r.conn.survey.systems, func(known System) bool { return known.URI == described.URI }); i >= 0 {
			r.conn.survey.systems[i] = described
		}
		described.resource = system
		return nil
	})
	return described, err
}

// ConsoleManager returns the UUID of the first manager, by URI, that has a graphical console, or nothing.
// It tells the host's own manager from those of its cards.
func (r Reader) ConsoleManager(ctx context.Context) (string, error) {
	var managers []*schemas.Manager
	err := r.conn.do(ctx, func(client *gofish.APIClient) (err error) {
		managers, err = client.Service.Managers()
		return err
	})
	slices.SortFunc(managers, func(a, b *schemas.Manager) int { return strings.Compare(a.ODataID, b.ODataID) })
	for _, manager := range managers {
		if console := manager.GraphicalConsole; console.MaxConcurrentSessions > 0 || len(console.ConnectTypesSupported) > 0 {
			return manager.UUID, err
		}
	}
	return "", err
}

func (c *Conn) doOnSystem(ctx context.Context, uri string, operation func(*schemas.ComputerSystem) error) error {
	return c.do(ctx, func(client *gofish.APIClient) error {
		system, err := schemas.GetComputerSystem(client, uri)
		if err != nil {
			return err
		}
		c.justRead = describeSystem(system).UUID
		return operation(system)
	})
}

func describeSystem(system *schemas.ComputerSystem) System {
	return System{
		URI:          system.ODataID,
		UUID:         strings.ToLower(system.UUID),
		Manufacturer: system.Manufacturer,
		Model:        system.Model,
		SKU:          system.SKU,
		SerialNumber: system.SerialNumber,
		BIOSVersion:  system.BiosVersion,
		IndicatorLED: string(system.IndicatorLED), //nolint:staticcheck // the API has this field, and BMCs still report it
		Power:        powerState(system.PowerState),
		MemoryBytes:  int64(gofish.Deref(system.MemorySummary.TotalSystemMemoryGiB) * (1 << 30)),
		BootOrder:    system.Boot.BootOrder,
		Bootable:     system.Boot.BootSourceOverrideTarget != "",
	}
}

func powerState(state schemas.PowerState) v1alpha1.PowerState {
	return cmp.Or(v1alpha1.PowerState(state), v1alpha1.PowerStateUnknown)
}

func convert[From, To any](items []From, one func(From) To) []To {
	var result []To
	for _, item := range items {
		result = append(result, one(item))
	}
	return result
}
