package bmc

import (
	"cmp"
	"maps"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

type versionedRegistry struct {
	version string
	cachedRegistry
	// explainedLocks is for [Registry.separateLocks].
	explainedLocks map[string]bool
}

// managerAttributes are the attributes of a manager, from all the resources that hold some.
type managerAttributes struct {
	current, pending Values
	registry         Registry
	// writes has for each attribute a change that says how to write it.
	writes map[string]Change
}

// readManagerAttributes looks in the resources that Dell links to, and else in the manager itself.
func (c *Conn) readManagerAttributes(client *gofish.APIClient, manager *schemas.Manager) (*managerAttributes, error) {
	all := &managerAttributes{current: Values{}, pending: Values{}, writes: map[string]Change{}}
	var links struct {
		Links struct {
			Oem struct {
				Dell struct{ DellAttributes schemas.Links }
			}
		}
	}
	if _, err := getJSON(client, manager.ODataID, &links); err != nil {
		return all, err
	}
	uris := links.Links.Oem.Dell.DellAttributes.ToStrings()
	if len(uris) == 0 {
		uris = []string{manager.ODataID}
	}
	for _, uri := range uris {
		if err := all.add(client, uri); err != nil {
			return all, err
		}
	}
	if c.managerRegistry.explainedLocks == nil || c.managerRegistry.version != manager.FirmwareVersion {
		c.managerRegistry = versionedRegistry{version: manager.FirmwareVersion, explainedLocks: map[string]bool{}}
	}
	published := &c.managerRegistry.cachedRegistry
	err := c.refreshRegistry(client, published, "", "ManagerAttributeRegistry", "BMCAttributeRegistry")
	all.registry = published.registry.with(all.current).separateLocks(c.managerRegistry.explainedLocks)
	return all, err
}

func (m *managerAttributes) add(client *gofish.APIClient, uri string) error {
	var current, pending attributeResource
	if _, err := getJSON(client, uri, &current); err != nil {
		return err
	}
	if staging := current.Settings.SettingsObject.String(); staging != "" {
		if _, err := getJSON(client, staging, &pending); err != nil {
			return err
		}
	}
	maps.Copy(m.current, current.Attributes)
	maps.Copy(m.pending, pending.Attributes)
	write := Change{uri: cmp.Or(current.Settings.SettingsObject.String(), uri)}
	if current.offers(schemas.ImmediateSettingsApplyTime) {
		write.applyTime = schemas.ImmediateSettingsApplyTime
	}
	for name := range current.Attributes {
		m.writes[name] = write
	}
	return nil
}

func (m *managerAttributes) compare(name string, settings map[string]string) (change Change, problem error) {
	text := settings[name]
	change, exists := m.writes[name]
	if !exists {
		return change, refusalf("the BMC has no such attribute")
	}
	attribute := m.registry[name]
	change.value, change.NeedsRestart = text, attribute.ResetRequired != nil && *attribute.ResetRequired
	if change.Unreadable = attribute.Type == schemas.PasswordAttributeType; change.Unreadable {
		return change, nil
	}
	if change.value, problem = m.registry.Convert(name, text); problem != nil {
		return change, problem
	}
	want := Values{name: change.value}
	change.Differs, change.Staged = len(want.Unlike(m.current)) > 0, len(want.Unlike(m.pending)) == 0
	after := maps.Clone(m.current)
	for other, text := range settings {
		after[other] = text
	}
	if change.Differs && !m.registry.WritableWith(name, after) {
		return change, refusalf("is read-only")
	}
	return change, nil
}
