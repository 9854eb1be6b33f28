package bmc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

// BIOS reads and writes the BIOS attributes of one host. It cannot restart anything.
type BIOS struct {
	conn   *Conn
	system System
	guard  Guard
}

// BIOS returns the BIOS of a system.
func (c *Conn) BIOS(system System, guard Guard) BIOS { return BIOS{c, system, guard} }

// BIOSState is the attributes of a BIOS.
type BIOSState struct {
	Current Values
	// Pending holds what the next boot will change.
	Pending  Values
	Registry Registry
}

// biosLayout is what stays the same until the BIOS is updated.
type biosLayout struct {
	version          string
	uri, settingsURI string
	acceptsApplyTime bool
	registry         Registry
}

// biosResource has the fields of a Bios resource that gofish keeps to itself.
type biosResource struct {
	AttributeRegistry string
	Attributes        Values
	Settings          schemas.Settings `json:"@Redfish.Settings"`
}

// Read reads the attributes.
func (b BIOS) Read(ctx context.Context) (BIOSState, error) {
	var state BIOSState
	err := b.conn.do(ctx, func(client *gofish.APIClient) error {
		layout, err := b.layout(client)
		if err != nil {
			return err
		}
		// Pending comes first: the other way round, a boot between the reads would hide a value from both.
		var pending, current biosResource
		if _, err := getJSON(client, layout.settingsURI, &pending); err != nil {
			return err
		}
		if _, err := getJSON(client, layout.uri, &current); err != nil {
			return err
		}
		state = BIOSState{Current: current.Attributes, Pending: pending.Attributes.Unlike(current.Attributes), Registry: layout.registry}
		return nil
	})
	return state, err
}

// Write sends values to the BMC, which applies them at once or at the next boot.
func (b BIOS) Write(ctx context.Context, values Values) error {
	type applyTime struct{ ApplyTime schemas.SettingsApplyTime }
	type change struct {
		Attributes Values
		When       *applyTime `json:"@Redfish.SettingsApplyTime,omitempty"`
	}
	return b.conn.do(withGuard(ctx, b.guard), func(client *gofish.APIClient) error {
		layout, err := b.layout(client)
		if err != nil {
			return err
		}
		body := change{Attributes: values}
		if layout.acceptsApplyTime && layout.registry.needReboot(values) {
			body.When = &applyTime{schemas.OnResetSettingsApplyTime}
		}
		// gofish's own update leaves out values that equal the current ones, so it cannot take back a pending change.
		etag, err := getJSON(client, layout.settingsURI, &biosResource{})
		if err != nil {
			return err
		}
		headers := map[string]string{}
		if etag != "" {
			headers["If-Match"] = etag
		}
		response, err := client.PatchWithHeaders(layout.settingsURI, body, headers) //nolint:bodyclose // gofish's helper closes it
		if err != nil {
			return err
		}
		return schemas.CleanupHTTPResponse(response)
	})
}

func (b BIOS) layout(client *gofish.APIClient) (*biosLayout, error) {
	if layout := b.conn.biosLayouts[b.system.URI]; layout != nil && layout.version == b.system.BIOSVersion {
		return layout, nil
	}
	var system struct{ Bios schemas.Link }
	if _, err := getJSON(client, b.system.URI, &system); err != nil {
		return nil, err
	}
	if system.Bios == "" {
		return nil, errors.New("the system has no BIOS resource")
	}
	var bios biosResource
	if _, err := getJSON(client, system.Bios.String(), &bios); err != nil {
		return nil, err
	}
	registry, err := readRegistry(client, bios)
	if err != nil {
		return nil, err
	}
	layout := &biosLayout{
		version:          b.system.BIOSVersion,
		uri:              system.Bios.String(),
		settingsURI:      cmp.Or(bios.Settings.SettingsObject, system.Bios.String()),
		acceptsApplyTime: slices.Contains(bios.Settings.SupportedApplyTimes, schemas.OnResetSettingsApplyTime),
		registry:         registry,
	}
	b.conn.biosLayouts[b.system.URI] = layout
	return layout, nil
}

// readRegistry falls back to the types of the current values where the BMC publishes no registry.
func readRegistry(client *gofish.APIClient, bios biosResource) (Registry, error) {
	files, err := client.Service.Registries()
	if err != nil {
		return nil, err
	}
	index := slices.IndexFunc(files, func(file *schemas.MessageRegistryFile) bool { return file.ID == bios.AttributeRegistry })
	if index < 0 {
		index = slices.IndexFunc(files, func(file *schemas.MessageRegistryFile) bool {
			return strings.Contains(file.ID, "BiosAttributeRegistry")
		})
	}
	if index < 0 || len(files[index].Location) == 0 || files[index].Location[0].URI == "" {
		return registryOf(bios.Attributes), nil
	}
	var document struct {
		RegistryEntries struct{ Attributes []Attribute }
	}
	if _, err := getJSON(client, files[index].Location[0].URI, &document); err != nil {
		return nil, err
	}
	registry := Registry{}
	for _, attribute := range document.RegistryEntries.Attributes {
		registry[attribute.AttributeName] = attribute
	}
	return registry, nil
}

func getJSON(client *gofish.APIClient, uri string, into any) (etag string, err error) {
	response, err := client.Get(uri) //nolint:bodyclose // gofish's helper closes it
	if err != nil {
		return "", err
	}
	defer schemas.DeferredCleanupHTTPResponse(response)
	decoder := json.NewDecoder(response.Body)
	decoder.UseNumber()
	return response.Header.Get("ETag"), decoder.Decode(into)
}
