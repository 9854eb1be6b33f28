package bmc

import (
	"context"
	"net/http"
	"slices"

	"github.com/stmcginnis/gofish"
)

const (
	lightOff      = "Off"
	lightLit      = "Lit"
	lightBlinking = "Blinking"
)

// plainLightStates is how LocationIndicatorActive shows in a status.
var plainLightStates = map[bool]string{false: lightOff, true: lightLit}

// ShowsLight reports whether the locator light is in a state, as far as the BMC can tell them apart.
func (s System) ShowsLight(state string) bool {
	return s.IndicatorLED == state || s.plainLight && s.IndicatorLED == lightLit && state == lightBlinking
}

// SetIndicatorLED sets the locator light by the property that the system has, and reads it back.
func (p Power) SetIndicatorLED(ctx context.Context, state string) error {
	return p.do(ctx, func(client *gofish.APIClient, system liveSystem) error {
		set := func(body any) error {
			answer, err := p.conn.send(client, write{method: http.MethodPatch, uri: system.URI, body: body, tags: system.tags})
			if err != nil {
				return err
			}
			if system, err = p.conn.readSystem(client, p.uri); err != nil || system.ShowsLight(state) {
				return p.conn.afterStart(err)
			}
			return answer.notKept("the light's state")
		}
		var forms []form
		if !system.plainLight {
			forms = append(forms, form{"IndicatorLED", func() error {
				return set(struct{ IndicatorLED string }{state})
			}})
		}
		if system.resource.LocationIndicatorActive != nil && slices.Contains([]string{lightOff, lightLit, lightBlinking}, state) {
			forms = append(forms, form{"LocationIndicatorActive", func() error {
				return set(struct{ LocationIndicatorActive bool }{state != lightOff})
			}})
		}
		if len(forms) == 0 {
			return refusalf("the light can only be %s, %s or %s", lightLit, lightBlinking, lightOff)
		}
		return p.conn.withBackoff(idOf(ctx, p.uri, "light", state), func() error {
			return p.conn.tryForms("light", isRejected, forms...)
		})
	})
}
