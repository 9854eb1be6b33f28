package bmc

import (
	"context"
	"net/http"
	"regexp"
	"slices"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

// The forms of a write of boot values: where it goes, and whether an override names UEFI.
const (
	onSystem    = "system"
	onSettings  = "settings object"
	withMode    = "with the mode"
	withoutMode = "without the mode"

	overridePlace = "place of the override"
	orderPlace    = "place of the boot order"
)

var networkDevice = regexp.MustCompile(`(?i)pxe|http|network`)

// bootResource is a system or its settings object. Lenovo, iDRAC 10 and AMI take some boot values only on the latter.
type bootResource struct {
	Boot schemas.Boot

	uri  string
	tags entityTags
}

func readBoot(client *gofish.APIClient, uri string) (resource *bootResource, err error) {
	resource = &bootResource{uri: uri}
	resource.tags, err = getJSON(client, uri, resource)
	return resource, err
}

// bootWriter writes the boot values of one system, within one operation.
type bootWriter struct {
	conn   *Conn
	client *gofish.APIClient
	system *bootResource
	// settingsURI is empty if the system has no settings object.
	settingsURI string
}

func (p Power) bootWriter(client *gofish.APIClient, system liveSystem) bootWriter {
	return bootWriter{
		conn: p.conn, client: client, settingsURI: system.links.Settings.SettingsObject.String(),
		system: &bootResource{Boot: system.resource.Boot, uri: system.URI, tags: system.tags},
	}
}

// settings reads the settings object. One that is not found holds nothing, and a PATCH may make it.
func (w bootWriter) settings() (*bootResource, error) {
	if w.settingsURI == "" {
		return &bootResource{}, nil
	}
	resource, err := readBoot(w.client, w.settingsURI)
	if HasStatus(w.conn.classify(err), http.StatusNotFound) {
		err = nil
	}
	return resource, err
}

// atEitherPlace tries a write on the system, and then on its settings object.
func (w bootWriter) atEitherPlace(topic string, write func(*bootResource) error) error {
	forms := []form{{onSystem, func() error { return write(w.system) }}}
	if w.settingsURI != "" {
		forms = append(forms, form{onSettings, func() error {
			settings, err := w.settings()
			if err != nil {
				return err
			}
			return write(settings)
		}})
	}
	return w.conn.tryForms(topic, isRejected, forms...)
}

// set writes boot values to a place, and reads them back from there or from the other place.
func (w bootWriter) set(place *bootResource, what string, values schemas.Boot, isKept func(schemas.Boot) bool) error {
	body := struct{ Boot schemas.Boot }{values}
	request := write{method: http.MethodPatch, uri: place.uri, body: body, tags: place.tags}
	if values.BootOrder != nil {
		request.task = checkTask // iDRAC changes the order in a job, at the next boot
	}
	answer, err := w.conn.send(w.client, request)
	if err != nil {
		return err
	}
	after, err := readBoot(w.client, place.uri)
	if err != nil {
		return w.conn.afterStart(err)
	}
	if *place = *after; isKept(after.Boot) {
		return nil
	}
	other, err := w.settings()
	if place != w.system {
		other, err = readBoot(w.client, w.system.uri)
	}
	if err == nil && isKept(other.Boot) {
		return nil
	}
	return answer.notKept(what)
}

// SetBootOrder sets the lasting order of boot devices, unless it is staged already. It leaves any override as it is.
func (p Power) SetBootOrder(ctx context.Context, devices []string) error {
	return p.do(ctx, func(client *gofish.APIClient, system liveSystem) error {
		writer := p.bootWriter(client, system)
		isKept := func(boot schemas.Boot) bool { return StartsWith(boot.BootOrder, devices) }
		if staged, err := writer.settings(); err == nil && isKept(staged.Boot) {
			return nil
		}
		return p.conn.withBackoff(idOf(ctx, p.uri, "boot order", devices), func() error {
			return writer.atEitherPlace(orderPlace, func(place *bootResource) error {
				return writer.set(place, "the boot order", schemas.Boot{BootOrder: devices}, isKept)
			})
		})
	})
}

// StartsWith reports whether a boot order begins with these devices. A BMC may list the others after them.
func StartsWith(order, devices []string) bool {
	return len(devices) <= len(order) && slices.Equal(devices, order[:len(devices)])
}

// BootFromNetworkOnce makes the next boot a PXE boot, and reads that back. It writes nothing if that is already so.
func (p Power) BootFromNetworkOnce(ctx context.Context) error {
	return p.do(ctx, func(client *gofish.APIClient, system liveSystem) error {
		writer := p.bootWriter(client, system)
		have := system.resource.Boot
		if writer.settingsURI == "" && have.BootSourceOverrideTarget == "" && have.BootSourceOverrideEnabled == "" {
			return checkBootsFromNetwork(have.BootOrder)
		}
		if have.BootSourceOverrideTarget == "" || p.conn.knownForms[overridePlace] == onSettings {
			staged, err := writer.settings()
			if err != nil {
				return err
			}
			if staged.Boot.BootSourceOverrideTarget != "" {
				have = staged.Boot
			}
		}
		// The mode counts, unless this BMC is known to refuse a change of it.
		modeTopic := "mode of an override from " + string(have.BootSourceOverrideMode)
		modeWillDo := !isLegacy(have) || p.conn.knownForms[modeTopic] == withoutMode
		if modeWillDo && have.BootSourceOverrideEnabled == schemas.OnceBootSourceOverrideEnabled && isArmed(have) {
			return nil
		}
		modeFirst := isLegacy(have) || have.BootSourceOverrideMode != "" && vendorNamed(system.Manufacturer).needsBootMode
		return p.conn.withBackoff(idOf(ctx, p.uri, "override"), func() error {
			return writer.atEitherPlace(overridePlace, func(place *bootResource) error {
				forms := []form{writer.override(place, have, withoutMode), writer.override(place, have, withMode)}
				if modeFirst {
					slices.Reverse(forms)
				}
				return p.conn.tryForms(modeTopic, func(failure *Error) bool { return failure.Status == http.StatusBadRequest }, forms...)
			})
		})
	})
}

// override is one form of the request. iLO and old boards refuse the one with the mode; Supermicro drops the other.
func (w bootWriter) override(place *bootResource, before schemas.Boot, name string) form {
	values := schemas.Boot{
		BootSourceOverrideEnabled: schemas.OnceBootSourceOverrideEnabled,
		BootSourceOverrideTarget:  schemas.PxeBootSource,
	}
	if name == withMode {
		values.BootSourceOverrideMode = schemas.UEFIBootSourceOverrideMode
	}
	isKept := func(after schemas.Boot) bool {
		if before.BootSourceOverrideTarget == "" && after.BootSourceOverrideTarget == "" {
			// The BMC shows no target anywhere, so the duration is all that there is to go by.
			after.BootSourceOverrideTarget = schemas.PxeBootSource
			return after.BootSourceOverrideEnabled != "" && isArmed(after)
		}
		return isArmed(after) && (!isLegacy(after) || isLegacy(before) || before.BootSourceOverrideMode == "")
	}
	return form{name, func() error { return w.set(place, "the boot override", values, isKept) }}
}

func isArmed(boot schemas.Boot) bool {
	return boot.BootSourceOverrideTarget == schemas.PxeBootSource &&
		boot.BootSourceOverrideEnabled != schemas.DisabledBootSourceOverrideEnabled
}

func isLegacy(boot schemas.Boot) bool {
	return boot.BootSourceOverrideMode != "" && boot.BootSourceOverrideMode != schemas.UEFIBootSourceOverrideMode
}

// checkBootsFromNetwork is for a host with no override, such as a Cray blade. Its lasting order is the user's to set.
func checkBootsFromNetwork(order []string) error {
	if len(order) > 0 && networkDevice.MatchString(order[0]) {
		return nil
	}
	return refusalf("the system has no boot override, and its boot order does not start with a network device")
}
