package test

import (
	"strings"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// checkFirmware updates a host's BIOS and its BMC, each with one image. Nothing in a captured inventory may pass for a staged one.
func (c capture) checkFirmware(server v1alpha1.Server) {
	targets := map[string]string{"BIOS": "serverRef: {name: " + server.Name + "}", "BMC": "bmcRef: {name: " + c.name + "}"}
	for i, component := range c.Updates {
		c.create(component+"Version", c.name, "spec: {%s, version: '99.1', image: {URI: 'https://images.invalid/%s-99.1.bin'}, "+
			"serverMaintenancePolicy: Enforced}", targets[component], strings.ToLower(component))
		c.await(component+"Version", c.name, "Completed")
		state := c.hardware.State()
		c.Expect(map[string]string{"BIOS": c.host(server).BIOSVersion, "BMC": state.FirmwareVersion}).To(HaveKeyWithValue(component, "99.1"))
		c.Expect(state.Updates).To(HaveLen(i + 1))
	}
}
