package bmc

import (
	"context"
	"net/http"
	"slices"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// Power controls the power, the boot and the locator light of one host.
// Its power requests return once the BMC has accepted them, which is before the power has changed.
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

	pushPowerButton Reset = "PushPowerButton"
	// crayOff is what Cray's blades call a graceful shutdown.
	crayOff Reset = "Off"
)

// resetAction is the Reset action of a system or a manager.
type resetAction struct {
	Target  string
	Info    string  `json:"@Redfish.ActionInfo"`
	Allowed []Reset `json:"ResetType@Redfish.AllowableValues"`
}

// offered returns nothing if the BMC does not say.
func (a resetAction) offered(client *gofish.APIClient) []Reset {
	if len(a.Allowed) > 0 || a.Info == "" {
		return a.Allowed
	}
	var info schemas.ActionInfo
	_, _ = getJSON(client, a.Info, &info) // without it, the BMC judges the request
	values, _ := info.GetParamValues("ResetType", schemas.StringParameterTypes)
	return convert(values, func(value string) Reset { return Reset(value) })
}

// firstOffered returns the first choice that the BMC offers. One that lists nothing is taken to offer any.
func firstOffered(offered, choices []Reset) (Reset, error) {
	for _, choice := range choices {
		if len(offered) == 0 || slices.Contains(offered, choice) {
			return choice, nil
		}
	}
	return "", refusalf("the BMC does not offer %s", choices[0])
}

type resetRequest struct {
	ResetType Reset `json:",omitempty"`
}

func (p Power) do(ctx context.Context, operation func(*gofish.APIClient, liveSystem) error) error {
	return p.conn.doOnSystem(withGuard(ctx, p.guard), p.uri, operation)
}

// Reset sends the power request that a user has asked for. One that the BMC does not offer is refused without being sent.
func (p Power) Reset(ctx context.Context, reset Reset) error {
	return p.do(ctx, func(client *gofish.APIClient, system liveSystem) error { return p.reset(client, system, reset) })
}

// Switch is [Power.Reset] for a caller that repeats itself until the power has changed.
// It backs off after a failure, and takes a request of the same effect where the BMC does not offer this one.
func (p Power) Switch(ctx context.Context, reset Reset) error {
	return p.do(ctx, func(client *gofish.APIClient, system liveSystem) error {
		return p.conn.withBackoff(idOf(ctx, p.uri, reset), func() error {
			return p.reset(client, system, equivalents(reset, system.Power)...)
		})
	})
}

// equivalents has the power button only while it would move the power the right way.
func equivalents(reset Reset, power v1alpha1.PowerState) []Reset {
	choices := []Reset{reset}
	if synonym, known := map[Reset]Reset{On: ForceOn, GracefulShutdown: crayOff}[reset]; known {
		choices = append(choices, synonym)
	}
	if reset == On && power == v1alpha1.PowerStateOff || reset == GracefulShutdown && power == v1alpha1.PowerStateOn {
		choices = append(choices, pushPowerButton)
	}
	return choices
}

func (p Power) reset(client *gofish.APIClient, system liveSystem, choices ...Reset) error {
	action := system.resource.Actions.Reset
	if action.Target == "" {
		return refusalf("the system has no Reset action")
	}
	reset, err := firstOffered(action.offered(client), choices)
	if err != nil {
		return err
	}
	_, err = p.conn.send(client, write{
		method: http.MethodPost, uri: action.Target, body: resetRequest{reset}, tags: system.tags, task: checkTask,
	})
	return err
}
