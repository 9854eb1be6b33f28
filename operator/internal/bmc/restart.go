package bmc

import (
	"context"
	"net/http"
	"time"

	"github.com/stmcginnis/gofish"
)

// Restarter restarts the BMC itself, which leaves its hosts running.
type Restarter struct {
	conn  *Conn
	guard Guard
}

// Restarter returns the BMC's own reset button.
func (c *Conn) Restarter(guard Guard) Restarter { return Restarter{c, guard} }

// Restart asks the manager with that UUID, or the hosts' own, for a restart: a graceful one, if it offers that.
// A [Manager.Interrupted] that the restart causes is later than the time that it returns, and one from before is earlier.
func (r Restarter) Restart(ctx context.Context, uuid string) (sent time.Time, err error) {
	err = r.conn.do(withGuard(ctx, r.guard), func(client *gofish.APIClient) error {
		current, err := r.conn.findManager(client, uuid)
		if err != nil {
			return err
		}
		var manager struct {
			Actions struct {
				Reset resetAction `json:"#Manager.Reset"`
			}
		}
		if err := decode(current.RawData, &manager); err != nil {
			return err
		}
		action := manager.Actions.Reset
		choices, err := restartChoices(client, action)
		if err != nil {
			return err
		}
		return r.conn.tryForms("restart", isRejected, convert(choices, func(reset Reset) form {
			return form{"ResetType " + string(reset), func() error {
				sent = time.Now()
				_, err := r.conn.send(client, write{
					method: http.MethodPost, uri: action.Target, body: resetRequest{reset},
					tags: entityTags{header: current.ODataEtag}, task: ignoreTask,
				})
				return err
			}}
		})...)
	})
	return sent, err
}

// restartChoices has one type if the manager lists its types. One that lists none may take no parameter at all.
func restartChoices(client *gofish.APIClient, action resetAction) ([]Reset, error) {
	if action.Target == "" {
		return nil, refusalf("the manager has no Reset action")
	}
	choices, offered := []Reset{GracefulRestart, ForceRestart}, action.offered(client)
	if len(offered) == 0 {
		return append(choices, ""), nil
	}
	choice, err := firstOffered(offered, choices)
	return []Reset{choice}, err
}
