package bmc

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"path"
	"strings"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

// amiSettings is where AMI's firmware stages BIOS values. It need not link to it, nor have it while nothing is staged.
const amiSettings = "SD"

// usualSettings are the places below a BIOS where vendors stage values.
var usualSettings = []string{amiSettings, "Settings", "Pending"}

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
	// RegistryGap says why the BMC's registry could not be read, if so. Registry then goes by the current values.
	RegistryGap string
}

// biosLayout is what stays the same until the BIOS is updated.
type biosLayout struct {
	version string
	// settingsURI is the BIOS's own URI where no settings object is known.
	uri, settingsURI string
	acceptsApplyTime bool
	registryName     string
	published        cachedRegistry
	// publishedFor has the values that were in force when the registry was read. Dell's follows them.
	publishedFor Values
	// explainedLocks is for [Registry.separateLocks].
	explainedLocks map[string]bool
}

// Read reads the attributes.
func (b BIOS) Read(ctx context.Context) (state BIOSState, err error) {
	err = b.conn.do(ctx, func(client *gofish.APIClient) error {
		layout, err := b.layout(client)
		if err == nil {
			state, err = b.read(client, layout)
		}
		return err
	})
	return state, err
}

func (b BIOS) read(client *gofish.APIClient, layout *biosLayout) (BIOSState, error) {
	// Pending comes first: the other way round, a boot between the reads would hide a value from both.
	var pending, current attributeResource
	if _, err := getJSON(client, layout.settingsURI, &pending); err != nil && !b.isIdleAMI(layout, err) {
		return BIOSState{}, err
	}
	if _, err := getJSON(client, layout.uri, &current); err != nil {
		return BIOSState{}, err
	}
	described := current.flatten()
	pending.flatten()
	maps.DeleteFunc(pending.Attributes, func(_ string, value any) bool { return value == nil })

	if len(current.Attributes.Unlike(layout.publishedFor)) > 0 {
		layout.published.fresh, layout.publishedFor = false, current.Attributes
	}
	if err := b.conn.refreshRegistry(client, &layout.published, layout.registryName, "BiosAttributeRegistry"); err != nil {
		return BIOSState{}, err
	}
	maps.Copy(described, layout.published.registry)
	return BIOSState{
		Current: current.Attributes, Pending: pending.Attributes.Unlike(current.Attributes),
		Registry:    described.with(current.Attributes).separateLocks(layout.explainedLocks),
		RegistryGap: layout.published.gap,
	}, nil
}

func (b BIOS) isIdleAMI(layout *biosLayout, err error) bool {
	return path.Base(layout.settingsURI) == amiSettings && HasStatus(b.conn.classify(err), http.StatusNotFound)
}

// Write sends values to the BMC, which applies them at once or at the next boot.
func (b BIOS) Write(ctx context.Context, values Values) error {
	return b.conn.do(withGuard(ctx, b.guard), func(client *gofish.APIClient) error {
		layout, err := b.layout(client)
		if err != nil {
			return err
		}
		return b.conn.withBackoffWhileBusy(idOf(ctx, layout.uri, values), func() error {
			return b.unlessJobAwaitsBoot(client, layout, b.write(client, layout, values))
		})
	})
}

func (b BIOS) write(client *gofish.APIClient, layout *biosLayout, values Values) error {
	body, task := attributeWrite{Attributes: values}, awaitTask
	if layout.acceptsApplyTime && layout.published.registry.needReboot(values) {
		body.When.ApplyTime, task = schemas.OnResetSettingsApplyTime, checkTask
	}
	// gofish's own update leaves out values that equal the current ones, so it cannot take back a pending change.
	to := func(uri string) form {
		return form{uri, func() error {
			_, err := b.conn.patch(client, uri, body, task)
			if err == nil {
				layout.settingsURI = uri
			}
			return err
		}}
	}
	forms := []form{to(layout.settingsURI)}
	if layout.settingsURI == layout.uri {
		forms = append(forms, to(path.Join(layout.uri, amiSettings)))
	}
	return b.conn.tryForms("place of BIOS values", func(failure *Error) bool {
		return isNotAllowed(failure) || failure.Status == http.StatusNotFound
	}, forms...)
}

// unlessJobAwaitsBoot turns iDRAC's "a job holds the values" into a refusal if values are staged.
// That job ends only with a boot, whereas one whose values are in force is about to end.
func (b BIOS) unlessJobAwaitsBoot(client *gofish.APIClient, layout *biosLayout, err error) error {
	if failure, ok := errors.AsType[*Error](err); !ok || !strings.Contains(failure.codes, dellJobHoldsValues) {
		return err
	}
	if state, readErr := b.read(client, layout); readErr != nil || len(state.Pending) == 0 {
		return err
	}
	return amend(err, func(failure *Error) { failure.Status = http.StatusBadRequest })
}

func (b BIOS) layout(client *gofish.APIClient) (*biosLayout, error) {
	if layout := b.conn.biosLayouts[b.system.URI]; layout != nil && layout.version == b.system.BIOSVersion {
		return layout, nil
	}
	uri := b.system.links.Bios.String()
	if uri == "" {
		return nil, errors.New("the system has no BIOS resource")
	}
	var bios attributeResource
	if _, err := getJSON(client, uri, &bios); err != nil {
		return nil, err
	}
	settingsURI, err := b.findSettings(client, uri, bios)
	if err != nil {
		return nil, err
	}
	layout := &biosLayout{
		version:          b.system.BIOSVersion,
		uri:              uri,
		settingsURI:      settingsURI,
		acceptsApplyTime: bios.offers(schemas.OnResetSettingsApplyTime),
		registryName:     bios.AttributeRegistry,
		explainedLocks:   map[string]bool{},
	}
	b.conn.biosLayouts[b.system.URI] = layout
	return layout, nil
}

// findSettings looks in the usual places if the BIOS links to no settings object.
func (b BIOS) findSettings(client *gofish.APIClient, uri string, bios attributeResource) (string, error) {
	if linked := bios.Settings.SettingsObject; linked != "" {
		return linked.String(), nil
	}
	for _, name := range usualSettings {
		var settings attributeResource
		_, err := getJSON(client, path.Join(uri, name), &settings)
		if err == nil && settings.Attributes != nil {
			return path.Join(uri, name), nil
		}
		if failure, ok := errors.AsType[*Error](b.conn.classify(err)); err != nil && (!ok || !failure.Refused() && !failure.lasting) {
			return "", err
		}
	}
	return uri, nil
}
