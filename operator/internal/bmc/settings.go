package bmc

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

// Settings reads and writes the settings of the BMC itself. It cannot reach a host.
type Settings struct {
	conn  *Conn
	uuid  string
	guard Guard
}

// Settings returns the settings of the manager with that UUID, or of the first.
func (c *Conn) Settings(uuid string, guard Guard) Settings { return Settings{c, uuid, guard} }

// Change is a setting that the BMC is not known to have.
type Change struct {
	// Key is an attribute's name, or "PATCH <uri>" or "POST <uri>".
	Key string
	// Unreadable means that no read can show whether the BMC has all of it. Differs means that a read shows it does not.
	Unreadable, Differs bool
	// Staged means that the BMC holds the value for its next start.
	Staged bool
	// NeedsRestart is what the registry says.
	NeedsRestart bool

	method, uri string
	applyTime   schemas.SettingsApplyTime
	// value is an attribute's value, or a request's body.
	value any
}

// Comparison is how a BMC stands to some settings.
type Comparison struct {
	FirmwareVersion string
	Changes         []Change
	// Problems describes each setting that cannot be written, without its value.
	Problems []string
}

// Compare reads what the settings concern.
func (s Settings) Compare(ctx context.Context, settings map[string]string) (result Comparison, err error) {
	err = s.conn.do(ctx, func(client *gofish.APIClient) error {
		manager, err := s.conn.findManager(client, s.uuid)
		if err != nil {
			return err
		}
		result = Comparison{FirmwareVersion: manager.FirmwareVersion}
		var attributes *managerAttributes
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			var change Change
			var problem error
			if method, uri, isRequest := strings.Cut(key, " "); isRequest {
				change, problem, err = s.conn.compareRequest(client, method, strings.TrimSpace(uri), settings[key])
			} else {
				if attributes == nil {
					attributes, err = s.conn.readManagerAttributes(client, manager)
				}
				change, problem = attributes.compare(key, settings[key])
			}
			switch change.Key = key; {
			case err != nil:
				return err
			case problem != nil:
				result.Problems = append(result.Problems, key+": "+problem.Error())
			case change.Differs || change.Unreadable:
				result.Changes = append(result.Changes, change)
			}
		}
		return nil
	})
	return result, err
}

// Batches groups changes into requests: one for each resource's attributes, and one for each other change.
func Batches(changes []Change) [][]Change {
	var batches [][]Change
	for _, change := range changes {
		i := slices.IndexFunc(batches, func(batch []Change) bool {
			return change.method == "" && batch[0].method == "" && batch[0].uri == change.uri
		})
		if i < 0 {
			i, batches = len(batches), append(batches, nil)
		}
		batches[i] = append(batches[i], change)
	}
	return batches
}

// Repeatable reports whether sending the change twice does no more than sending it once.
func (c Change) Repeatable() bool { return c.method != http.MethodPost }

// Write sends one batch, and reports whether the reply asks for a restart of the BMC.
func (s Settings) Write(ctx context.Context, batch []Change) (needsRestart bool, err error) {
	first := batch[0]
	if first.method == "" {
		body := attributeWrite{Attributes: Values{}}
		body.When.ApplyTime = first.applyTime
		for _, change := range batch {
			body.Attributes[change.Key] = change.value
		}
		first.value = body
	}
	var reply []byte
	err = s.conn.do(withGuard(ctx, s.guard), func(client *gofish.APIClient) (err error) {
		if first.method == http.MethodPost {
			reply, err = replyOf(client.Post(first.uri, first.value)) //nolint:bodyclose // replyOf closes it
		} else {
			reply, err = patchJSON(client, first.uri, first.value)
		}
		return err
	})
	// The dot tells this message from SystemResetRequired, which is about the host.
	return bytes.Contains(reply, []byte(`.ResetRequired"`)), err
}

type versionedRegistry struct {
	version  string
	registry Registry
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
	if c.managerRegistry.registry == nil || c.managerRegistry.version != manager.FirmwareVersion {
		registry, err := readRegistry(client, attributeResource{Attributes: all.current}, "ManagerAttributeRegistry", "BMCAttributeRegistry")
		if err != nil {
			return all, err
		}
		c.managerRegistry = versionedRegistry{manager.FirmwareVersion, registry}
	}
	all.registry = c.managerRegistry.registry
	return all, nil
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

func (m *managerAttributes) compare(name, text string) (change Change, problem error) {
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
	if change.Differs && !m.registry.Writable(name) {
		return change, refusalf("is read-only")
	}
	return change, nil
}
