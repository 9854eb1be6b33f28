package bmc

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/stmcginnis/gofish/schemas"
)

// Power controls the power, the boot and the locator light of one host.
// Its requests return once the BMC has accepted them, which is before the power has changed.
type Power struct {
	conn  *Conn
	uri   string
	guard Guard
}

// Power returns the power controls of the system at uri.
func (c *Conn) Power(uri string, guard Guard) Power { return Power{c, uri, guard} }

// Reset is a kind of power request.
type Reset string

// The power requests.
const (
	On               Reset = "On"
	ForceOn          Reset = "ForceOn"
	GracefulShutdown Reset = "GracefulShutdown"
	ForceOff         Reset = "ForceOff"
	GracefulRestart  Reset = "GracefulRestart"
	ForceRestart     Reset = "ForceRestart"
	PowerCycle       Reset = "PowerCycle"
)

// Reset sends a power request. One that the BMC does not offer is refused without being sent.
func (p Power) Reset(ctx context.Context, reset Reset) error {
	return p.conn.doOnSystem(withGuard(ctx, p.guard), p.uri, func(system *schemas.ComputerSystem) error {
		offered, err := system.GetSupportedResetTypes()
		if err == nil && len(offered) > 0 && !slices.Contains(offered, schemas.ResetType(reset)) {
			return refusalf("the BMC does not offer %s", reset)
		}
		_, err = system.Reset(schemas.ResetType(reset))
		return err
	})
}

// SetBootOrder sets the lasting order of boot devices. It leaves any override as it is.
func (p Power) SetBootOrder(ctx context.Context, devices []string) error {
	return p.patch(ctx, struct{ Boot schemas.Boot }{schemas.Boot{BootOrder: devices}})
}

// SetIndicatorLED sets the locator light.
func (p Power) SetIndicatorLED(ctx context.Context, state string) error {
	return p.patch(ctx, struct{ IndicatorLED string }{state})
}

func (p Power) patch(ctx context.Context, body any) error {
	return p.conn.doOnSystem(withGuard(ctx, p.guard), p.uri, func(system *schemas.ComputerSystem) error {
		return system.Patch(system.ODataID, body)
	})
}

// BootFromNetworkOnce makes the next boot a PXE boot. It writes nothing if that is already so.
func (p Power) BootFromNetworkOnce(ctx context.Context) error {
	return p.conn.doOnSystem(withGuard(ctx, p.guard), p.uri, func(system *schemas.ComputerSystem) error {
		want := schemas.Boot{
			BootSourceOverrideEnabled: schemas.OnceBootSourceOverrideEnabled,
			BootSourceOverrideTarget:  schemas.PxeBootSource,
		}
		// Some boards refuse a request that names the mode, so it is sent only to change it.
		have := system.Boot
		if have.BootSourceOverrideMode != "" && have.BootSourceOverrideMode != schemas.UEFIBootSourceOverrideMode {
			want.BootSourceOverrideMode = schemas.UEFIBootSourceOverrideMode
		} else if have.BootSourceOverrideEnabled == want.BootSourceOverrideEnabled && have.BootSourceOverrideTarget == want.BootSourceOverrideTarget {
			return nil
		}
		// Newer Supermicro boards fall back to Legacy unless every override names UEFI. Older ones refuse that.
		if have.BootSourceOverrideMode == schemas.UEFIBootSourceOverrideMode && strings.EqualFold(system.Manufacturer, "Supermicro") {
			named := want
			named.BootSourceOverrideMode = have.BootSourceOverrideMode
			if err := system.Patch(system.ODataID, struct{ Boot schemas.Boot }{named}); err == nil || !HasStatus(p.conn.classify(err), http.StatusBadRequest) {
				return err
			}
		}
		return system.SetBoot(&want)
	})
}
