package bmc

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// System describes a host.
type System struct {
	URI string
	// UUID is in lower case. For a system that reports none, it is derived from the URI and the serial number
	// or, without one, the BMC's address.
	UUID string

	Manufacturer, Model, SKU, SerialNumber, BIOSVersion, IndicatorLED string

	Power       v1alpha1.PowerState
	MemoryBytes int64
	BootOrder   []string
	// Bootable is false for a system that is no host, such as a GPU baseboard or a switch.
	Bootable bool

	links systemLinks
	// plainLight means that the light is only on or off: the system has LocationIndicatorActive and no IndicatorLED.
	plainLight bool
}

// systemLinks has the links of a system that gofish keeps to itself.
type systemLinks struct {
	Bios, Processors, Storage, SimpleStorage schemas.Link

	Links struct {
		ManagedBy             schemas.Links
		HostingComputerSystem schemas.Link
	}
	Settings struct{ SettingsObject schemas.Link } `json:"@Redfish.Settings"`
}

// systemResource is the part of a ComputerSystem that the operator uses. Unlike gofish's type, it tells
// an absent property from its zero value.
type systemResource struct {
	systemLinks

	URI string `json:"@odata.id"`

	UUID, Manufacturer, Model, SKU, SerialNumber, BiosVersion, IndicatorLED string

	LocationIndicatorActive *bool
	PowerState              schemas.PowerState
	SystemType              schemas.SystemType
	MemorySummary           struct{ TotalSystemMemoryGiB float64 }
	ProcessorSummary        struct{ Count *int }
	Boot                    schemas.Boot
	Actions                 struct {
		Reset resetAction `json:"#ComputerSystem.Reset"`
	}
}

// liveSystem is a system that the running operation has read.
type liveSystem struct {
	System
	resource systemResource
	tags     entityTags
}

// Systems reads every system, in the BMC's order.
func (r Reader) Systems(ctx context.Context) ([]System, error) { return r.systems(ctx, false) }

// KnownSystems is [Reader.Systems] for a caller that needs only to know which there are. Their state may be an hour old.
func (r Reader) KnownSystems(ctx context.Context) ([]System, error) { return r.systems(ctx, true) }

func (r Reader) systems(ctx context.Context, oldWillDo bool) (systems []System, err error) {
	err = r.conn.do(ctx, func(client *gofish.APIClient) (err error) {
		systems, err = r.conn.surveySystems(client, oldWillDo)
		return err
	})
	return systems, err
}

func (c *Conn) surveySystems(client *gofish.APIClient, oldWillDo bool) ([]System, error) {
	if !oldWillDo || c.survey.systems == nil {
		found, err := c.readSystems(client)
		if err != nil {
			return nil, err
		}
		c.survey.systems = found
	}
	return slices.Clone(c.survey.systems), nil
}

func (c *Conn) knownHosts(client *gofish.APIClient) ([]System, error) {
	systems, err := c.surveySystems(client, true)
	return slices.DeleteFunc(systems, func(system System) bool { return !system.Bootable }), err
}

// System reads one system.
func (r Reader) System(ctx context.Context, uri string) (System, error) {
	var described System
	err := r.conn.doOnSystem(ctx, uri, func(_ *gofish.APIClient, system liveSystem) error {
		described = system.System
		// After a board swap, the old UUID must not go into a new Server.
		if i := slices.IndexFunc(r.conn.survey.systems, func(known System) bool { return known.URI == described.URI }); i >= 0 {
			r.conn.survey.systems[i] = described
		}
		return nil
	})
	return described, err
}

func (c *Conn) doOnSystem(ctx context.Context, uri string, operation func(*gofish.APIClient, liveSystem) error) error {
	return c.do(ctx, func(client *gofish.APIClient) error {
		system, err := c.readSystem(client, uri)
		if err != nil {
			return err
		}
		c.justRead = system.UUID
		return operation(client, system)
	})
}

// readSystems returns those that can be read, and the first error. The list is never nil.
func (c *Conn) readSystems(client *gofish.APIClient) ([]System, error) {
	systems := []System{}
	links, firstErr := memberLinks(client, c.root.Systems)
	for _, link := range links {
		system, err := c.readSystem(client, link)
		if err == nil {
			systems = append(systems, system.System)
		} else if firstErr = cmp.Or(firstErr, err); c.endsListing(err) {
			return systems, err
		}
	}
	return systems, firstErr
}

func (c *Conn) readSystem(client *gofish.APIClient, uri string) (system liveSystem, err error) {
	if system.tags, err = getJSON(client, uri, &system.resource); err != nil {
		return system, err
	}
	resource := &system.resource
	resource.URI = cmp.Or(resource.URI, uri)
	system.System = c.describeSystem(resource)
	return system, nil
}

func (c *Conn) describeSystem(resource *systemResource) System {
	system := System{
		URI:          resource.URI,
		UUID:         c.uuidOf(resource),
		Manufacturer: clip(resource.Manufacturer),
		Model:        clip(resource.Model),
		SKU:          clip(resource.SKU),
		SerialNumber: clip(resource.SerialNumber),
		BIOSVersion:  clip(resource.BiosVersion),
		IndicatorLED: clip(resource.IndicatorLED),
		Power:        powerState(resource.PowerState),
		MemoryBytes:  int64(resource.MemorySummary.TotalSystemMemoryGiB * (1 << 30)),
		BootOrder:    resource.Boot.BootOrder,
		Bootable:     resource.isHost(),
		links:        resource.systemLinks,
	}
	if active := resource.LocationIndicatorActive; active != nil && system.IndicatorLED == "" {
		system.IndicatorLED, system.plainLight = plainLightStates[*active], true
	}
	return system
}

// isHost wants a say in what the system boots. A GPU baseboard has none.
// NVIDIA's switch trays do, but have no BIOS, and count no processor and no memory.
func (r *systemResource) isHost() bool {
	if r.SystemType == schemas.VirtualSystemType && r.Links.HostingComputerSystem != "" {
		return false // a guest of another system
	}
	count := r.ProcessorSummary.Count
	if r.Bios == "" && count != nil && *count == 0 && r.MemorySummary.TotalSystemMemoryGiB == 0 {
		return false
	}
	if r.Boot.BootSourceOverrideTarget != "" {
		return true
	}
	// Cray's blades have only a boot order. iDRAC 10 keeps the target on the settings object.
	hasBoot := len(r.Boot.BootOrder) > 0 || r.Boot.BootSourceOverrideEnabled != "" || r.Settings.SettingsObject != ""
	return hasBoot && r.Actions.Reset.Target != ""
}

// placeholderSerial fits what boards report before their maker has given them a serial number.
var placeholderSerial = regexp.MustCompile(
	`(?i)^([0fx. _-]*|0?123456789?0?|n/?a|none|null|unknown|empty|not .*|default.*|to be filled.*|.*serial ?number.*)$`)

// uuidOf derives a UUID only where there is none. The URI goes into it, since the nodes of one blade share a serial number.
func (c *Conn) uuidOf(resource *systemResource) string {
	if reported := strings.TrimSpace(resource.UUID); reported != "" {
		return strings.ToLower(clip(reported))
	}
	machine := strings.TrimSpace(resource.SerialNumber)
	if placeholderSerial.MatchString(machine) {
		machine = c.target.Host
	}
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("redfish://"+machine+strings.TrimSuffix(resource.URI, "/"))).String()
}
