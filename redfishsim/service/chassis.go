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
	for _, body := range m.tree.Members(m.tree.Follow(m.root(), "Chassis")) {
		m.at(body).writer = configureComponents
		m.at(body).addView(func(c *call, body document.Object) {
			refresh(body, machine.Off, "PowerState")
			if anyOn(c) {
				refresh(body, machine.On, "PowerState")
			}
		})
		if power := m.tree.Follow(body, "Power"); power != nil {
			m.at(power).addView(func(c *call, body document.Object) {
				const standbyWatts = 15
				for _, control := range document.Items[document.Object](body, "PowerControl") {
					if !anyOn(c) {
						refresh(control, standbyWatts, "PowerConsumedWatts")
					}
				}
			})
		}
	}
}
