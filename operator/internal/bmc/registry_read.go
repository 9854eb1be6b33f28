package bmc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

// registryPatience is how long a failing registry holds settings up. Without it, only the BMC can find a wrong value,
// and by then a host is in maintenance or an opening of its gate is spent.
const registryPatience = 15 * time.Second

// cachedRegistry is a registry as the BMC publishes it. It is empty where there is none, or none can be read.
type cachedRegistry struct {
	registry Registry
	fresh    bool
	// gap says why the last read failed.
	gap string
}

// refreshRegistry reads a registry unless it is fresh. One that cannot be read is done without, and tried again with a back-off.
func (c *Conn) refreshRegistry(client *gofish.APIClient, cached *cachedRegistry, name string, usualNames ...string) error {
	id := idOf(context.Background(), "registry", name, usualNames)
	if _, waiting := c.backoff.waiting(id); cached.fresh || waiting && cached.gap != "" {
		return nil
	}
	registry, err := c.readRegistry(client, name, usualNames)
	if err = c.classify(err); err == nil {
		delete(c.backoff, id)
		*cached = cachedRegistry{registry: registry, fresh: true}
		return nil
	}
	failure, ok := errors.AsType[*Error](err)
	if !ok || isUnauthorized(err) || c.isWorthWaitingFor(id, failure, registryPatience) {
		return err
	}
	cached.gap = fmt.Sprintf("the attribute registry cannot be read: %s", failure.Message)
	return nil
}

func (c *Conn) readRegistry(client *gofish.APIClient, name string, usualNames []string) (Registry, error) {
	uri, err := c.findRegistry(client, name, usualNames)
	if uri == "" {
		return nil, err
	}
	c.transport.usage.readsRegistry = true
	answer, err := get(client, uri)
	c.transport.usage.readsRegistry = false
	if err != nil {
		return nil, err
	}
	return c.registries.parse(answer.body)
}

func parseRegistry(body []byte) (Registry, error) {
	var document struct {
		RegistryEntries struct {
			Attributes   []*Attribute
			Dependencies []struct{ Dependency *dependency }
		}
	}
	// Unmarshal skips a property of the wrong type, and fills in the rest.
	err := json.Unmarshal(body, &document)
	if _, skipped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !skipped {
		return nil, err
	}
	registry := Registry{}
	for _, attribute := range document.RegistryEntries.Attributes {
		if attribute != nil {
			registry[attribute.AttributeName] = *attribute
		}
	}
	for _, entry := range document.RegistryEntries.Dependencies {
		if lock := entry.Dependency; lock != nil && strings.EqualFold(lock.MapToProperty, "ReadOnly") {
			if attribute, known := registry[lock.MapToAttribute]; known {
				attribute.locks = append(attribute.locks, *lock)
				registry[lock.MapToAttribute] = attribute
			}
		}
	}
	return registry, nil
}

// findRegistry returns the URI of the registry with a name, or else with a usual one, or nothing.
// It reads the likely members of Registries first, so the others seldom matter.
func (c *Conn) findRegistry(client *gofish.APIClient, name string, usualNames []string) (uri string, firstErr error) {
	const exact, usual = 2, 1
	fit := func(id string) int {
		switch {
		case id == name && name != "":
			return exact
		case slices.ContainsFunc(usualNames, func(name string) bool { return strings.Contains(id, name) }):
			return usual
		}
		return 0
	}
	links, firstErr := memberLinks(client, c.root.Registries)
	slices.SortStableFunc(links, func(a, b string) int { return fit(path.Base(b)) - fit(path.Base(a)) })
	best := 0
	for _, link := range links {
		likely := fit(path.Base(link)) > 0
		if best == exact || best == usual && !likely {
			break
		}
		var file schemas.MessageRegistryFile
		_, err := getJSON(client, link, &file)
		switch score := max(fit(file.ID), fit(file.Registry)); {
		case c.endsListing(err):
			return "", err
		case err != nil && likely:
			firstErr = cmp.Or(firstErr, err)
		case score > best && locationOf(&file) != "":
			best, uri = score, locationOf(&file)
		}
	}
	return uri, firstErr
}

// locationOf prefers English, in which BMCs report display names.
func locationOf(file *schemas.MessageRegistryFile) (uri string) {
	for _, location := range file.Location {
		if location.URI != "" && (uri == "" || strings.HasPrefix(location.Language, "en")) {
			uri = location.URI
		}
	}
	return uri
}
