package bmc

import (
	"cmp"
	"context"
	"errors"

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

// Read reads the attributes.
func (b BIOS) Read(ctx context.Context) (BIOSState, error) {
	var state BIOSState
	err := b.conn.do(ctx, func(client *gofish.APIClient) error {
		layout, err := b.layout(client)
		if err != nil {
			return err
		}
		// Pending comes first: the other way round, a boot between the reads would hide a value from both.
		var pending, current attributeResource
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
	return b.conn.do(withGuard(ctx, b.guard), func(client *gofish.APIClient) error {
		layout, err := b.layout(client)
		if err != nil {
			return err
		}
		body := attributeWrite{Attributes: values}
		if layout.acceptsApplyTime && layout.registry.needReboot(values) {
			body.When.ApplyTime = schemas.OnResetSettingsApplyTime
		}
		// gofish's own update leaves out values that equal the current ones, so it cannot take back a pending change.
		_, err = patchJSON(client, layout.settingsURI, body)
		return err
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
	var bios attributeResource
	if _, err := getJSON(client, system.Bios.String(), &bios); err != nil {
		return nil, err
	}
	registry, err := readRegistry(client, bios, "BiosAttributeRegistry")
	if err != nil {
		return nil, err
	}
	layout := &biosLayout{
		version:          b.system.BIOSVersion,
		uri:              system.Bios.String(),
		settingsURI:      cmp.Or(bios.Settings.SettingsObject.String(), system.Bios.String()),
		acceptsApplyTime: bios.offers(schemas.OnResetSettingsApplyTime),
		registry:         registry,
	}
	b.conn.biosLayouts[b.system.URI] = layout
	return layout, nil
}
