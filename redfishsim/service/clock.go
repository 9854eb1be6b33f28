package service

import (
	"regexp"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

const offsetProperty = "DateTimeLocalOffset"

var offsetFormat = regexp.MustCompile(`^[-+]([01]\d|2[0-3]):[0-5]\d$`)

// bindClock makes the manager's DateTime run, and lets clients set it.
func (m *Model) bindClock(manager *resource) {
	if !has(manager.body, "DateTime") {
		return
	}
	manager.stamp = func(c *call, patch document.Object) {
		offset := textOr(c.state.Properties(manager.uri), document.Text(manager.body, offsetProperty), offsetProperty)
		zone, _ := time.Parse("-07:00", offset) // Without an offset, the zero time's zone is UTC.
		_, seconds := zone.Zone()
		patch["DateTime"] = c.state.Manager.Now().In(time.FixedZone("", seconds)).Format(timeLayout)
	}
	manager.addEdit(func(c *call, e *edit) {
		var now time.Time
		e.offer(fields{"DateTime": timeField(&now)}, func() { c.state.Manager.SetClock(now) })
		e.check(func() *message {
			if offset := document.Text(c.Body, offsetProperty); e.writes(offsetProperty) && !offsetFormat.MatchString(offset) {
				return badFormat("it must be like +01:00").inProperty(m.show(offsetProperty, offset), offsetProperty)
			}
			return nil
		})
	})
}

const timeLayout = "2006-01-02T15:04:05-07:00"

func timeField(into *time.Time) field {
	var text string
	return textField(&text).then(func() *flaw {
		parsed, err := time.Parse(time.RFC3339, text)
		if err != nil {
			return badFormat("it must be like 2030-01-31T23:59:00+01:00")
		}
		if parsed.Year() < 1970 || parsed.Year() > 9000 {
			return outOfRange("the year must be from 1970 to 9000")
		}
		*into = parsed
		return nil
	})
}
