package bmc

import (
	"context"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

// Restarter restarts the BMC itself, which leaves its hosts running.
type Restarter struct {
	conn  *Conn
	guard Guard
}

// Restarter returns the BMC's own reset button.
func (c *Conn) Restarter(guard Guard) Restarter { return Restarter{c, guard} }

// Restart asks the manager with that UUID, or the first, for a graceful restart.
func (r Restarter) Restart(ctx context.Context, uuid string) error {
	return r.conn.do(withGuard(ctx, r.guard), func(client *gofish.APIClient) error {
		current, err := r.conn.findManager(client, uuid)
		if err != nil {
			return err
		}
		_, err = current.Reset(schemas.GracefulRestartResetType)
		return err
	})
}
