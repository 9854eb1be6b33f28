package redfishsim_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
)

func TestGofishProvisionsEveryProfile(t *testing.T) {
	for _, name := range profile.Names() {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			boots := make(chan redfishsim.Boot, 2)
			fleet, err := redfishsim.Start(redfishsim.Options{OnBoot: func(b redfishsim.Boot) { boots <- b }},
				redfishsim.Spec{Name: "node", Profile: name, Systems: 2})
			g.Expect(err).NotTo(HaveOccurred())
			defer fleet.Close()
			bmc := fleet.BMC("node")
			client, err := gofish.Connect(gofish.ClientConfig{
				Endpoint: bmc.URL(), Username: bmc.Username(), Password: bmc.Password(), HTTPClient: fleet.Client(),
			})
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(bmc.State().Sessions).To(ConsistOf(HaveField("TokenDelivered", true)))

			g.Expect(client.Service.Systems()).To(HaveLen(2))
			system, err := schemas.GetComputerSystem(client, bmc.State().Systems[1].URI)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(system.Processors()).To(HaveLen(2))
			g.Expect(system.Storage()).To(HaveLen(1))
			g.Expect(client.Service.Managers()).To(HaveLen(1))

			if name != "openbmc" {
				bios, err := system.Bios()
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(bios.UpdateBiosAttributesApplyAt(schemas.SettingsAttributes{"ProcTurboMode": "Disabled"}, schemas.OnResetSettingsApplyTime)).To(Succeed())
				g.Expect(bmc.State().Systems[1].PendingBIOS).To(Equal(map[string]any{"ProcTurboMode": "Disabled"}))
			}
			g.Expect(system.SetBoot(&schemas.Boot{
				BootSourceOverrideEnabled: "Once", BootSourceOverrideTarget: "Pxe", BootSourceOverrideMode: "UEFI",
			})).To(Succeed())
			g.Expect(system.Reset(schemas.OnResetType)).Error().NotTo(HaveOccurred())
			g.Expect(bmc.Reboot(1)).To(Succeed())

			g.Expect(boots).To(Receive(And(HaveField("Network", true), HaveField("UUID", system.UUID), HaveField("System", 1))))
			g.Expect(boots).To(Receive(HaveField("Network", false)), "Once is spent by the first boot")
			state := bmc.State()
			g.Expect(state.Systems[0].Power).To(Equal(machine.Off))
			g.Expect(state.Systems[1].Power).To(Equal(machine.On))
			g.Expect(state.Systems[1].PendingBIOS).To(BeEmpty())
			if name != "openbmc" {
				g.Expect(state.Systems[1].BIOS).To(HaveKeyWithValue("ProcTurboMode", "Disabled"))
			}

			client.Logout()
			g.Expect(bmc.State().Sessions).To(BeEmpty())
			fleet.Client().CloseIdleConnections()
			g.Expect(fleet.Drain(t.Context())).To(Succeed())
		})
	}
}
