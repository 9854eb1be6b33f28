package bmc

import (
	"context"
	"time"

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
// A [Manager.Interrupted] that the restart causes is later than the time that it returns, and one from before is earlier.
func (r Restarter) Restart(ctx context.Context, uuid string) (sent time.Time, err error) {
	err = r.conn.do(withGuard(ctx, r.guard), func(client *gofish.APIClient) error {
		current, err := r.conn.findManager(client, uuid)
		if err != nil {
			return err
		}
		sent = time.Now()
		_, err = current.Reset(schemas.GracefulRestartResetType)
		return err
	})
	return sent, err
}
