package bmc

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// Firmware reads and installs one component: the BIOS of a host, or the firmware of the BMC. It has no controls for a host.
type Firmware struct {
	// Version is what ran when the component was read. It is empty if the BMC does not say.
	Version string
	// Power is that of the host.
	Power v1alpha1.PowerState
	// Interrupted is that of the [Manager], for the BMC's own firmware.
	Interrupted time.Time
	// Hide takes the credentials of an image out of what the BMC says.
	Hide func(string) string

	conn  *Conn
	guard Guard
	style updateStyle
	// system is empty for the BMC's own firmware.
	system System
	// manager is the URI of the BMC, if that is known.
	manager string
}

// BIOSFirmware returns the BIOS of a system that was just read.
func (c *Conn) BIOSFirmware(system System, guard Guard) Firmware {
	return Firmware{
		Version: strings.TrimSpace(system.BIOSVersion), Power: system.Power,
		conn: c, guard: guard, style: vendorNamed(system.Manufacturer).update, system: system,
	}
}

// ManagerFirmware reads the firmware of the manager with that UUID, or of the hosts' own.
func (c *Conn) ManagerFirmware(ctx context.Context, uuid string, guard Guard) (Firmware, error) {
	manager, err := c.Reader().Manager(ctx, uuid)
	return Firmware{
		Version: strings.TrimSpace(manager.FirmwareVersion), Interrupted: manager.Interrupted,
		conn: c, guard: guard, style: vendorNamed(manager.Manufacturer).update, manager: manager.URI,
	}, err
}

func (f Firmware) isBIOS() bool { return f.system.URI != "" }

func (f Firmware) do(ctx context.Context, operation func(*gofish.APIClient) error) error {
	return f.conn.do(ctx, func(client *gofish.APIClient) error {
		f.conn.hide = f.Hide
		defer func() { f.conn.hide = nil }()
		return f.conn.classify(operation(client))
	})
}

// Image is what a BMC is asked to fetch and install.
type Image struct {
	URI, TransferProtocol, Username, Password string
	Force                                     bool
}

// updateService is the part of an UpdateService that the operator uses.
type updateService struct {
	FirmwareInventory schemas.Link
	Actions           struct {
		SimpleUpdate struct {
			Target     string                             `json:"target"`
			ApplyTimes struct{ SupportedValues []string } `json:"@Redfish.OperationApplyTimeSupport"`
		} `json:"#UpdateService.SimpleUpdate"`
	}
}

type updateRequest struct {
	ImageURI         string
	TransferProtocol string   `json:",omitempty"`
	Username         string   `json:",omitempty"`
	Password         string   `json:",omitempty"`
	ForceUpdate      bool     `json:",omitempty"`
	Targets          []string `json:",omitempty"`
	ApplyTime        string   `json:"@Redfish.OperationApplyTime,omitempty"`
}

func (c *Conn) readUpdateService(client *gofish.APIClient) (service updateService, err error) {
	if c.root.UpdateService != "" {
		_, err = getJSON(client, c.root.UpdateService.String(), &service)
	}
	return service, err
}

// TakesImages reports whether the BMC offers SimpleUpdate.
func (f Firmware) TakesImages(ctx context.Context) (offered bool, err error) {
	err = f.do(ctx, func(client *gofish.APIClient) error {
		service, err := f.conn.readUpdateService(client)
		offered = service.Actions.SimpleUpdate.Target != ""
		return err
	})
	return offered, err
}

// Install sends SimpleUpdate, and returns the URI of its task. That is empty if the BMC names none.
// It sends no If-Match unless the BMC asks for one, since iDRAC refuses any.
func (f Firmware) Install(ctx context.Context, image Image, survey UpdateSurvey) (task string, err error) {
	err = f.do(withGuard(ctx, f.guard), func(client *gofish.APIClient) error {
		action := survey.service.Actions.SimpleUpdate
		if action.Target == "" {
			return refusalf("the BMC does not offer SimpleUpdate")
		}
		request := updateRequest{
			ImageURI: image.URI, TransferProtocol: image.TransferProtocol, Username: image.Username, Password: image.Password,
			ForceUpdate: image.Force, ApplyTime: f.applyTime(action.ApplyTimes.SupportedValues),
		}
		targets, err := f.targets(client, survey)
		if err != nil {
			return err
		}
		forms := convert(targets, func(target string) form {
			return form{"Targets " + target, func() error {
				request.Targets = strings.Fields(target)
				answer, err := f.conn.send(client, write{method: http.MethodPost, uri: action.Target, body: request, task: ignoreTask})
				task = taskNamedIn(answer)
				return err
			}}
		})
		return f.conn.withBackoffWhileBusy(idOf(ctx, action.Target, request), func() error {
			return f.conn.tryForms("update of "+f.system.URI, faultsTargets, forms...)
		})
	})
	return task, err
}

func faultsTargets(failure *Error) bool {
	return failure.Status == http.StatusBadRequest && strings.Contains(failure.Message, "Targets")
}

// applyTime never asks for a BIOS at once, since a BMC may then reboot the host by itself.
func (f Firmware) applyTime(offered []string) string {
	wanted := schemas.ImmediateOperationApplyTime
	if f.isBIOS() {
		wanted = schemas.OnResetOperationApplyTime
	}
	if f.style.takesApplyTime || slices.Contains(offered, string(wanted)) {
		return string(wanted)
	}
	return ""
}

// targets returns the values to try for Targets, in which nothing leaves it out.
// A BIOS is always named if there are several, or the BMC would choose the host.
func (f Firmware) targets(client *gofish.APIClient, survey UpdateSurvey) ([]string, error) {
	named := []string{survey.entry, cmp.Or(f.system.links.Bios.String(), f.manager), f.system.URI}
	if f.style.targetsResource {
		named = named[1:]
	}
	named = slices.DeleteFunc(named, func(uri string) bool { return uri == "" })
	hosts, err := f.conn.knownHosts(client)
	switch {
	case f.isBIOS() && len(hosts) != 1:
		return named, err
	case f.style.readsImage:
		return append([]string{""}, named...), nil
	default:
		return append(named, ""), nil
	}
}

// WasNotTaken reports whether the error of [Firmware.Install] says that the BMC has not started an update.
// A failure of the BMC itself says so only if it is one that asks the client to come back.
func WasNotTaken(err error) bool {
	failure, answered := errors.AsType[*Error](err)
	if !answered {
		return IsUnsent(err)
	}
	busy := failure.Status == http.StatusServiceUnavailable && saysBusy.MatchString(failure.codes+" "+failure.Message)
	return failure.Unsent || failure.Refused() || busy || failure.Status >= http.StatusBadRequest && failure.Status < http.StatusInternalServerError
}
