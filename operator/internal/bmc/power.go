package bmc

import (
	"context"

	"github.com/stmcginnis/gofish/schemas"
)

// Power controls the power and the next boot of one host.
// Its requests return once the BMC has accepted them, which is before the power has changed.
type Power struct {
	conn  *Conn
	uri   string
	guard Guard
}

// Power returns the power controls of the system at uri.
func (c *Conn) Power(uri string, guard Guard) Power { return Power{c, uri, guard} }

// On switches the host on.
func (p Power) On(ctx context.Context) error { return p.reset(ctx, schemas.OnResetType) }

// ShutDown asks the host's operating system to switch off.
func (p Power) ShutDown(ctx context.Context) error {
	return p.reset(ctx, schemas.GracefulShutdownResetType)
}

// ForceOff cuts the host's power.
func (p Power) ForceOff(ctx context.Context) error { return p.reset(ctx, schemas.ForceOffResetType) }

func (p Power) reset(ctx context.Context, resetType schemas.ResetType) error {
	return p.conn.doOnSystem(withGuard(ctx, p.guard), p.uri, func(system *schemas.ComputerSystem) error {
		_, err := system.Reset(resetType)
		return err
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
		return system.SetBoot(&want)
	})
}
