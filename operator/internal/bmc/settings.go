package bmc

import (
	"bytes"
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

// Settings returns the settings of the manager with that UUID, or of the hosts' own.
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
				change, problem = attributes.compare(key, settings)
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
	var answer reply
	err = s.conn.do(withGuard(ctx, s.guard), func(client *gofish.APIClient) error {
		return s.conn.withBackoffWhileBusy(idOf(ctx, first.method, first.uri, first.value), func() (err error) {
			if first.method == http.MethodPost {
				answer, err = s.conn.send(client, write{method: http.MethodPost, uri: first.uri, body: first.value})
			} else {
				answer, err = s.conn.patch(client, first.uri, first.value, awaitTask)
			}
			return err
		})
	})
	// The dot tells this message from SystemResetRequired, which is about the host.
	return bytes.Contains(answer.body, []byte(`.ResetRequired"`)), err
}
