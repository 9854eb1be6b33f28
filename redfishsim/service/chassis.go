package service

import (
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// bindChassis makes each chassis show power while any host has it.
func (m *Model) bindChassis() {
	anyOn := func(c *call) bool {
		return slices.ContainsFunc(c.state.Systems, func(host *machine.System) bool { return host.Power != machine.Off })
	}
	// A capture shows its chassis as they were while any of its hosts had power, or none.
	var captured []string
	for _, system := range m.systems {
		if power := document.Text(m.tree.At(system.uri), "PowerState"); power != "" {
			captured = append(captured, power)
		}
	}
	wasOn := slices.ContainsFunc(captured, func(power string) bool { return power != string(machine.Off) })
	asCaptured := func(c *call) bool { return m.isCapture() && (len(captured) == 0 || anyOn(c) == wasOn) }

	for _, body := range m.tree.Members(m.tree.Follow(m.root(), "Chassis")) {
		m.at(body).writer = configureComponents
		m.at(body).addView(func(c *call, body document.Object) {
			switch {
			case asCaptured(c):
			case anyOn(c):
				refresh(body, machine.On, "PowerState")
			default:
				refresh(body, machine.Off, "PowerState")
			}
		})
		if power := m.tree.Follow(body, "Power"); power != nil {
			m.at(power).addView(func(c *call, body document.Object) {
				const standbyWatts = 15
				for _, control := range document.Items[document.Object](body, "PowerControl") {
					if !anyOn(c) && !asCaptured(c) {
						refresh(control, standbyWatts, "PowerConsumedWatts")
					}
				}
			})
		}
	}
}
