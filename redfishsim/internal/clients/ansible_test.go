package clients_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const (
	python  = "/usr/bin/python3" // The one that Debian's packages are for.
	modules = "ansible_collections.community.general.plugins.modules."
)

// ansible runs modules as a playbook's task does, but without the seconds that ansible-playbook takes for each.
type ansible struct {
	*WithT
	t   *testing.T
	bmc sim.Client
	// untried has each command that a module offers and that has not been run, as "module category command".
	untried map[string]bool
}

func TestAnsible(t *testing.T) {
	t.Parallel()
	const script = `
import importlib, sys
for name in "info", "command", "config":
    for category, commands in importlib.import_module(sys.argv[1] + "redfish_" + name).CATEGORY_COMMANDS_ALL.items():
        for command in commands:
            print(name, category, command)`
	offered, err := exec.CommandContext(t.Context(), python, "-I", "-c", script, modules).Output()
	if err != nil && os.Getenv("BMCLAB_REQUIRE_ANSIBLE") == "" {
		t.Skip("install Debian's ansible")
	}
	a := ansible{WithT: NewWithT(t), t: t, bmc: sim.Start(t, redfishsim.Spec{}), untried: map[string]bool{}}
	a.Expect(err).NotTo(HaveOccurred(), "BMCLAB_REQUIRE_ANSIBLE is set: install Debian's ansible")
	for line := range strings.Lines(string(offered)) {
		a.untried[strings.TrimSpace(line)] = true
	}
	a.Expect(a.untried).NotTo(BeEmpty())

	for _, part := range []func(){a.power, a.boot, a.bios, a.lightsAndMedia, a.accounts, a.sessions, a.update, a.facts,
		a.manager} {
		part()
	}

	a.Expect(a.untried).To(BeEmpty())
}

// try runs a command, such as "info Systems GetBootOrder", and returns what the module printed.
func (a ansible) try(command string, args ...object) (string, error) {
	a.t.Helper()
	delete(a.untried, command)
	words := strings.Fields(command)
	all := object{
		"baseuri": a.bmc.Addr().String(), "username": a.bmc.Username(), "password": a.bmc.Password(),
		"category": words[1], "command": words[2], "timeout": sim.Patience.Seconds(),
	}
	for _, more := range args {
		maps.Copy(all, more)
	}
	input, err := json.Marshal(object{"ANSIBLE_MODULE_ARGS": all})
	a.Expect(err).NotTo(HaveOccurred())
	cmd := exec.CommandContext(a.t.Context(), python, "-m", modules+"redfish_"+words[0])
	// With a clean environment, no proxy comes between.
	cmd.Env, cmd.Stdin = []string{"LANG=C.UTF-8", "HOME=" + a.t.TempDir()}, bytes.NewReader(input)
	output, err := cmd.CombinedOutput()
	result, _, _ := strings.Cut(string(output), `"invocation"`) // The rest repeats the arguments.
	return result, err
}

func (a ansible) run(command string, args ...object) string {
	a.t.Helper()
	result, err := a.try(command, args...)
	a.Expect(err).NotTo(HaveOccurred(), "%s: %s", command, result)
	a.Expect(result).NotTo(ContainSubstring(`"ret": false`), command)
	return result
}

// change runs a command, after which a property of a resource must have a value that it did not have.
func (a ansible) change(command string, args object, uri, property string, want any) {
	a.t.Helper()
	a.Expect([]any{a.bmc.Get(uri).At(property)}).NotTo(ConsistOf([]any{want}), "before %s", command)
	a.run(command, args)
	a.Expect([]any{a.bmc.Get(uri).At(property)}).To(ConsistOf([]any{want}), "after %s", command)
}

func (a ansible) power() {
	a.change("command Systems PowerOn", nil, sim.System, "PowerState", "On")
	for _, command := range []string{"PowerForceRestart", "PowerGracefulRestart", "PowerReboot"} {
		a.bmc.Patch(sim.System, `{"Boot": {"BootSourceOverrideTarget": "Pxe", "BootSourceOverrideEnabled": "Once"}}`)
		a.change("command Systems "+command, nil, sim.System, "Boot/BootSourceOverrideEnabled", "Disabled")
	}
	a.change("command Systems PowerGracefulShutdown", nil, sim.System, "PowerState", "Off")
	a.Expect(a.bmc.PowerOn(0)).To(Succeed())
	a.change("command Systems PowerForceOff", nil, sim.System, "PowerState", "Off")
}

func (a ansible) boot() {
	const enabled = "Boot/BootSourceOverrideEnabled"
	a.change("command Systems SetOneTimeBoot", object{"bootdevice": "Pxe"}, sim.System, "Boot/BootSourceOverrideTarget",
		"Pxe")
	a.change("command Systems EnableContinuousBootOverride", object{"bootdevice": "Cd"}, sim.System, enabled, "Continuous")
	a.Expect(a.run("info Systems GetBootOverride")).To(ContainSubstring(`"BootSourceOverrideTarget": "Cd"`))
	a.change("command Systems DisableBootOverride", nil, sim.System, enabled, "Disabled")
	first, reversed := a.bmc.Get(sim.System).At("Boot/BootOrder"), []any{"Boot0003", "Boot0002", "Boot0001"}
	a.change("config Systems SetBootOrder", object{"boot_order": reversed}, sim.System, "Boot/BootOrder", reversed)
	a.change("config Systems SetDefaultBootOrder", nil, sim.System, "Boot/BootOrder", first)
	a.change("config Systems EnableSecureBoot", nil, sim.System+"/SecureBoot", "SecureBootEnable", true)
}

func (a ansible) bios() {
	turboOff := object{"bios_attributes": object{"ProcTurboMode": "Disabled"}}
	a.change("config Systems SetBiosAttributes", turboOff, sim.PendingBIOS, "Attributes/ProcTurboMode", "Disabled")
	a.Expect(a.bmc.Reboot(0)).To(Succeed())
	a.run("command Systems VerifyBiosAttributes", turboOff)
	a.change("config Systems SetBiosDefaultSettings", nil, sim.PendingBIOS, "Attributes/ProcTurboMode", "Enabled")
}

func (a ansible) lightsAndMedia() {
	for category, uri := range map[string]string{"Systems": sim.System, "Chassis": "/redfish/v1/Chassis/1"} {
		for _, step := range [][2]string{{"On", "Lit"}, {"Blink", "Blinking"}, {"Off", "Off"}} {
			a.change("command "+category+" IndicatorLed"+step[0], nil, uri, "IndicatorLED", step[1])
		}
	}
	const image = "http://127.0.0.1/os.iso"
	media := object{"virtual_media": object{"image_url": image, "media_types": []string{"CD"}}}
	for category, uri := range map[string]string{"Systems": sim.System, "Manager": sim.Manager} {
		a.change("command "+category+" VirtualMediaInsert", media, uri+"/VirtualMedia/CD1", "Image", image)
		a.Expect(a.run("info " + category + " GetVirtualMedia")).To(ContainSubstring(image))
		a.change("command "+category+" VirtualMediaEject", media, uri+"/VirtualMedia/CD1", "Inserted", false)
	}
}

func (a ansible) accounts() {
	const uri = sim.Accounts + "/2"
	user := func(name string, value any) object { return object{"account_username": "ops", name: value} }
	a.change("command Accounts AddUser", object{"new_username": "ops", "new_password": "first secret",
		"roleid": "ReadOnly"}, uri, "UserName", "ops")
	a.Expect(a.run("info Accounts ListUsers")).To(ContainSubstring(`"UserName": "ops"`))
	a.change("command Accounts DisableUser", user("id", "2"), uri, "Enabled", false)
	a.change("command Accounts EnableUser", user("id", "2"), uri, "Enabled", true)
	a.change("command Accounts UpdateUserRole", user("roleid", "Operator"), uri, "RoleId", "Operator")
	a.run("command Accounts UpdateUserPassword", user("account_password", "second secret"))
	a.Expect(a.bmc.As("ops", "second secret").Get(sim.System)).To(sim.Answer(200))
	a.change("command Accounts UpdateUserName", user("account_updatename", "dev"), uri, "UserName", "dev")
	a.run("command Accounts DeleteUser", object{"account_username": "dev"})
	a.Expect(a.bmc.Get(uri)).To(sim.Answer(404))
	policy := object{"account_properties": object{"AccountLockoutThreshold": 5}}
	a.change("command Accounts UpdateAccountServiceProperties", policy, "/redfish/v1/AccountService",
		"AccountLockoutThreshold", 5)
}

func (a ansible) sessions() {
	const count = "Members@odata.count"
	a.change("command Sessions CreateSession", nil, sim.Sessions, count, 1)
	a.Expect(a.run("info Sessions GetSessions")).To(ContainSubstring(`"Name": "Session"`))
	a.change("command Sessions DeleteSession", object{"session_uri": a.bmc.Get(sim.Sessions).Members()[0]},
		sim.Sessions, count, 0)
	a.bmc.Login()
	a.change("command Sessions ClearSessions", nil, sim.Sessions, count, 0)
	timeout := object{"sessions_config": object{"SessionTimeout": 600}}
	a.change("config Sessions SetSessionService", timeout, "/redfish/v1/SessionService", "SessionTimeout", 600)
}

func (a ansible) update() {
	result := a.run("command Update SimpleUpdate", object{"update_image_uri": "http://127.0.0.1/bmc-7.7.bin"})
	a.Expect(a.bmc.State().FirmwareVersion).To(Equal("7.7"))
	a.Expect(result).To(ContainSubstring(`"status": "Completed"`))
	task := object{"update_handle": a.bmc.Get("/redfish/v1/TaskService/Tasks").Members()[0]}
	a.Expect(a.run("info Update GetUpdateStatus", task)).To(ContainSubstring(`"status": "Completed"`))
	a.run("command Update PerformRequestedOperations", task)
}

func (a ansible) facts() {
	mac := a.bmc.Get(sim.System + "/EthernetInterfaces/NIC2").Text("MACAddress")
	for command, want := range map[string]string{
		"Systems GetSystemInventory": a.bmc.Get(sim.System).Text("SerialNumber"),
		"Systems GetCpuInventory":    `"TotalCores": 32`, "Systems GetMemoryInventory": `"CapacityMiB": 32768`,
		"Systems GetNicInventory": mac, "Systems GetHealthReport": "NetworkDeviceFunctions",
		"Systems GetStorageControllerInventory": "Simulated RAID controller", "Systems GetDiskInventory": "Simulated SSD",
		"Systems GetVolumeInventory": "Boot volume", "Systems GetBiosAttributes": "ProcTurboMode",
		"Systems GetBootOrder": "PXE on NIC 1",

		"Chassis GetFanInventory": "Fan 1", "Chassis GetPsuInventory": "Power supply 2",
		"Chassis GetChassisPower": "PowerConsumedWatts", "Chassis GetChassisThermals": "Inlet",
		"Chassis GetChassisInventory": "RackMount", "Chassis GetHealthReport": "PowerSupplies",

		"Update GetFirmwareInventory": `"Version": "7.7"`, "Update GetSoftwareInventory": "Diagnostics",
		"Update GetFirmwareUpdateCapabilities": "HTTPS",

		"Manager GetManagerNicInventory": a.bmc.MAC(), "Manager GetLogs": "The account ops was created.",
		"Manager GetNetworkProtocols": `"Port": 443`, "Manager GetHealthReport": `"Health": "OK"`,
		"Manager GetHostInterfaces": "NetworkHostInterface", "Manager GetManagerInventory": `"FirmwareVersion": "7.7"`,
	} {
		a.Expect(a.run("info "+command)).To(ContainSubstring(want), command)
	}
	// The module lists this command, but has no code for it.
	a.Expect(a.run("info Systems GetPsuInventory")).To(ContainSubstring(`"redfish_facts": {}`))
	// These read HPE's own properties.
	for _, command := range []string{"info Chassis GetHPEThermalConfig", "info Chassis GetHPEFanPercentMin"} {
		_, err := a.try(command)
		a.Expect(err).To(HaveOccurred(), command)
	}
}

func (a ansible) manager() {
	const nic, entries = sim.Manager + "/EthernetInterfaces/1", sim.Manager + "/LogServices/Log1/Entries"
	protocols := object{"network_protocols": object{"SNMP": object{"ProtocolEnabled": true, "Port": 1161}}}
	a.change("config Manager SetNetworkProtocols", protocols, sim.Manager+"/NetworkProtocol", "SNMP/Port", 1161)
	off := object{"hostinterface_config": object{"InterfaceEnabled": false}}
	a.change("config Manager SetHostInterface", off, sim.Manager+"/HostInterfaces/1", "InterfaceEnabled", false)
	static := object{"nic_config": object{
		"DHCPv4":              object{"DHCPEnabled": false},
		"IPv4StaticAddresses": object{"Address": "192.0.2.9", "SubnetMask": "255.255.255.0", "Gateway": "192.0.2.1"},
	}}
	a.change("config Manager SetManagerNic", static, nic, "IPv4Addresses",
		ConsistOf(HaveKeyWithValue("Address", "192.0.2.9")))

	for _, command := range []string{"GracefulRestart", "PowerGracefulRestart", "PowerForceRestart", "PowerReboot"} {
		a.change("command Manager ClearLogs", nil, entries, "Members", BeEmpty())
		a.change("command Manager "+command, nil, entries, "Members",
			ConsistOf(HaveKeyWithValue("Message", "The BMC was restarted.")))
	}
	a.Expect(a.run("command Manager PowerOn")).To(ContainSubstring(`"changed": false`))
	// A BMC cannot be switched off.
	for _, command := range []string{"command Manager PowerForceOff", "command Manager PowerGracefulShutdown"} {
		result, err := a.try(command)
		a.Expect(err).To(HaveOccurred(), command)
		a.Expect(result).To(ContainSubstring("choose from GracefulRestart, ForceRestart"))
	}
	a.Expect(a.bmc.Host().Power).To(Equal(machine.On))
}
