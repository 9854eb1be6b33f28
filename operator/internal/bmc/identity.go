package bmc

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

var errOtherMachine = errors.New("another machine answers at the address")

// Identity tells one machine from another, which an address cannot.
type Identity struct {
	// Systems has the UUIDs of its hosts. One in common is enough, since blades come and go.
	Systems []string
	// Manager is a [Manager.ID]. It counts only where there is no host to go by, since some firmware gives every BMC the same.
	Manager string
}

// sharedUUID fits what boards report before their maker has given them a UUID: zeros, ones, or AMI's default in either byte order.
var sharedUUID = regexp.MustCompile(`(?i)^([0-]*|[f-]*|(03000200-0400-0500|00020003-0004-0005)-0006-000700080009)$`)

// IsUnique reports whether a UUID can be trusted to stand for one machine only.
func IsUnique(uuid string) bool { return !sharedUUID.MatchString(uuid) }

// IdentityOf returns the identity of the machine with this manager and these systems.
func IdentityOf(manager Manager, systems []System) Identity {
	identity := Identity{Manager: manager.ID}
	for _, system := range systems {
		if system.Bootable && IsUnique(system.UUID) {
			identity.Systems = append(identity.Systems, system.UUID)
		}
	}
	return identity
}

// IsEmpty reports whether nothing is known of the machine.
func (i Identity) IsEmpty() bool { return len(i.Systems) == 0 && i.Manager == "" }

// Matches reports whether the machine that was seen is this one. Any machine matches an empty identity.
func (i Identity) Matches(seen Identity) bool {
	if len(i.Systems) > 0 && len(seen.Systems) > 0 {
		return slices.ContainsFunc(seen.Systems, i.hasSystem)
	}
	return i.IsEmpty() || i.Manager != "" && i.Manager == seen.Manager
}

func (i Identity) hasSystem(uuid string) bool { return slices.Contains(i.Systems, uuid) }

func managerID(manager *schemas.Manager) string {
	uuid := strings.ToLower(manager.UUID)
	if !IsUnique(uuid) {
		uuid = ""
	}
	return strings.Trim(uuid+"/"+strings.TrimSpace(manager.SerialNumber), "/")
}

// confirmMachine returns [errOtherMachine] unless the machine answers now. It usually costs one read, or none.
func (c *Conn) confirmMachine(client *gofish.APIClient, machine Identity) error {
	if machine.IsEmpty() || machine.hasSystem(c.justRead) {
		return nil
	}
	systems, err := c.systemsNow(client, machine)
	if slices.ContainsFunc(systems, func(system System) bool { return machine.hasSystem(system.UUID) }) {
		return nil
	}
	seen := IdentityOf(Manager{}, systems)
	if machine.Manager == "" || len(machine.Systems) > 0 && len(seen.Systems) > 0 {
		if err != nil {
			return c.classify(err)
		}
		return errOtherMachine
	}
	// A BMC that cannot list its hosts must still be able to take a restart.
	managers, err := c.readManagers(client)
	if slices.ContainsFunc(managers, func(manager *schemas.Manager) bool { return managerID(manager) == machine.Manager }) {
		return nil
	} else if err != nil {
		return c.classify(err)
	}
	return errOtherMachine
}

// systemsNow reads the machine's host where it was last seen, and every system only if it is not there.
func (c *Conn) systemsNow(client *gofish.APIClient, machine Identity) ([]System, error) {
	if i := slices.IndexFunc(c.survey.systems, func(known System) bool { return machine.hasSystem(known.UUID) }); i >= 0 {
		system, err := c.readSystem(client, c.survey.systems[i].URI)
		if err == nil && machine.hasSystem(system.UUID) {
			return []System{system.System}, nil
		}
	}
	systems, err := c.readSystems(client)
	if err == nil {
		c.survey.systems = systems
	}
	return systems, err
}
