package clients_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/internal/ironic"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

type object = map[string]any

// node is one BMC, and Ironic's node for it.
type node struct {
	*WithT
	t       *testing.T
	ironic  *ironic.Ironic
	machine ironic.Machine
	bmc     sim.Client
	system  string
}

// Each story gets a BMC of each vendor. They all run at once, since they mostly wait for Ironic's timers.
func TestIronic(t *testing.T) {
	t.Parallel()
	server := ironic.Start(t)
	var stories sync.WaitGroup
	for _, vendor := range []string{"generic", "dell", "hpe", "lenovo", "supermicro"} {
		for name, story := range map[string]struct {
			forCleaning bool
			parts       []func(node)
		}{
			"manage": {false, []func(node){node.inspect, node.power, node.bootSettings, node.indicators, node.subscriptions}},
			"deploy": {false, []func(node){node.deploy}},
			"clean":  {true, []func(node){node.raid, node.secureBootKeys, node.firmware, node.bios}},
		} {
			stories.Go(func() {
				t.Run(vendor+"/"+name, func(t *testing.T) {
					n := enroll(t, server, vendor, ironic.Machine{Name: vendor + "-" + name, ForCleaning: story.forCleaning})
					for _, part := range story.parts {
						part(n)
					}
					n.Expect(n.refusals()).To(BeEmpty(), "Ironic asked for something that the simulator lacks")
				})
			})
		}
	}
	stories.Wait()
}

func enroll(t *testing.T, server *ironic.Ironic, vendor string, m ironic.Machine) node {
	bmc := sim.Start(t, redfishsim.Spec{Name: m.Name, Profile: vendor})
	m.URL, m.Username, m.Password, m.CertificatePEM = bmc.URL(), bmc.Username(), bmc.Password(), bmc.Fleet.CertificatePEM()
	n := node{WithT: NewWithT(t), t: t, ironic: server, machine: m, bmc: bmc, system: bmc.Host().URI}
	n.Expect(server.Enroll(t.Context(), m)).To(
		And(HaveField("ProvisionState", "manageable"), HaveField("PowerState", "power off")))
	return n
}

// refusals lists the requests that failed, but for those of a session that a restart of the BMC ended.
func (n node) refusals() (requests []string) {
	for _, entry := range n.bmc.Fleet.Journal().Select(journal.Filter{}, 0) {
		if entry.Status >= http.StatusBadRequest && entry.Status != http.StatusUnauthorized {
			requests = append(requests, entry.Method+" "+entry.Path+" "+entry.Body)
		}
	}
	return requests
}

// call sends a request for a path below the node.
func (n node) call(method, path string, body any) {
	n.t.Helper()
	n.Expect(n.ironic.Do(n.t.Context(), method, "/v1/nodes/"+n.machine.Name+path, body, nil)).To(Succeed())
}

// ask is call for a request that has a reply.
func (n node) ask(method, path string, body any) (reply object) {
	n.t.Helper()
	n.Expect(n.ironic.Do(n.t.Context(), method, "/v1/nodes/"+n.machine.Name+path, body, &reply)).To(Succeed())
	return reply
}

func (n node) change(state string, body object, done func(ironic.Node) bool) ironic.Node {
	n.t.Helper()
	changed, err := n.ironic.Change(n.t.Context(), n.machine.Name, state, body, done)
	n.Expect(err).NotTo(HaveOccurred())
	return changed
}

func (n node) set(state string, target any) ironic.Node {
	n.t.Helper()
	return n.change(state, object{"target": target}, ironic.Node.Idle)
}

func (n node) inspect() {
	inspected := n.set("provision", "inspect")

	system := n.bmc.Get(n.system)
	n.Expect(inspected.Properties).To(And(
		HaveKeyWithValue("memory_mb", "131072"), HaveKeyWithValue("cpus", 128.0), HaveKeyWithValue("cpu_arch", "x86_64"),
		HaveKeyWithValue("local_gb", "893"), HaveKeyWithValue("vendor", system.Text("Manufacturer")),
	))
	var listed struct{ Ports []struct{ Address string } }
	n.Expect(n.ironic.Do(n.t.Context(), http.MethodGet, "/v1/ports?node="+n.machine.Name, nil, &listed)).To(Succeed())
	n.Expect(listed.Ports).To(ConsistOf(
		HaveField("Address", n.bmc.Get(n.system+"/EthernetInterfaces/NIC1").Text("MACAddress")),
		HaveField("Address", n.bmc.Get(n.system+"/EthernetInterfaces/NIC2").Text("MACAddress")),
	))
	n.Expect(n.ask(http.MethodGet, "/bios/ProcTurboMode", nil)["ProcTurboMode"]).To(And(
		HaveKeyWithValue("value", "Enabled"), HaveKeyWithValue("allowable_values", ConsistOf("Enabled", "Disabled")),
	))
}

func (n node) power() {
	for _, step := range []struct {
		target string
		power  machine.Power
		sent   string
	}{
		{"power on", machine.On, "On"},
		{"rebooting", machine.On, "On"},
		{"soft rebooting", machine.On, "GracefulRestart"},
		{"soft power off", machine.Off, "GracefulShutdown"},
		{"power on", machine.On, "On"},
		{"power off", machine.Off, "ForceOff"},
	} {
		before := len(n.bmc.Entries(journal.Power))
		n.Expect(n.set("power", step.target).PowerState).To(Equal("power " + strings.ToLower(string(step.power))))
		n.Expect(n.bmc.Host().Power).To(Equal(step.power), step.target)
		n.Expect(n.bmc.Entries(journal.Power)[before:]).To(
			ContainElement(HaveField("Body", ContainSubstring(`"`+step.sent+`"`))))
	}
	n.call(http.MethodPut, "/management/inject_nmi", object{})
	n.Expect(n.bmc.Entries(journal.Power)).To(
		ContainElement(And(HaveField("Body", ContainSubstring("Nmi")), HaveField("Applied", true))))
}

func (n node) bootSettings() {
	for _, mode := range [][2]string{{"bios", "Legacy"}, {"uefi", "UEFI"}} {
		n.Expect(n.set("boot_mode", mode[0]).BootMode).To(Equal(mode[0]))
		n.Expect(n.bmc.Get(n.system).Text("Boot/BootSourceOverrideMode")).To(Equal(mode[1]))
	}
	for _, enabled := range []bool{true, false} {
		n.Expect(n.set("secure_boot", enabled).SecureBoot).To(Equal(enabled))
		n.Expect(n.bmc.Get(n.system + "/SecureBoot").At("SecureBootEnable")).To(Equal(enabled))
	}
	n.Expect(n.ask(http.MethodGet, "/management/boot_device/supported", nil)["supported_boot_devices"]).To(
		ContainElements("pxe", "disk", "cdrom"))
	for device, target := range map[string]string{"pxe": "Pxe", "disk": "Hdd", "bios": "BiosSetup"} {
		n.call(http.MethodPut, "/management/boot_device", object{"boot_device": device})
		n.Expect(n.bmc.Get(n.system).At("Boot")).To(And(
			HaveKeyWithValue("BootSourceOverrideTarget", target), HaveKeyWithValue("BootSourceOverrideEnabled", "Once"),
		))
		n.Expect(n.ask(http.MethodGet, "/management/boot_device", nil)).To(HaveKeyWithValue("boot_device", device))
	}
}

func (n node) indicators() {
	chassis := n.bmc.Get("/redfish/v1/Chassis").Members()[0]
	for component, uri := range map[string]string{"system": n.system, "chassis": chassis} {
		indicator := "/management/indicators/" + n.bmc.Get(uri).Text("UUID") + "@" + component
		n.call(http.MethodPut, indicator, object{"state": "blinking"})
		n.Expect(n.bmc.Get(uri).Text("IndicatorLED")).To(Equal("Blinking"))
		n.Expect(n.ask(http.MethodGet, indicator, nil)).To(HaveKeyWithValue("state", "blinking"))
	}
}

func (n node) subscriptions() {
	delivered := make(chan string, 1)
	listener := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { delivered <- r.URL.Path }))
	defer listener.Close()
	const passthru = "/vendor_passthru?method="

	created := n.ask(http.MethodPost, passthru+"create_subscription",
		object{"Destination": listener.URL + "/events", "Context": "ironic"})
	n.Expect(n.bmc.PowerOn(0)).To(Succeed())

	n.Eventually(delivered, sim.Patience).Should(Receive(Equal("/events")))
	n.Expect(n.ask(http.MethodGet, passthru+"get_all_subscriptions", nil)["Members"]).To(HaveLen(1))
	n.call(http.MethodDelete, passthru+"delete_subscription", object{"id": created["Id"]})
	n.Expect(n.bmc.Get(sim.Subscriptions).Members()).To(BeEmpty())
}

func (n node) deploy() {
	image, err := n.ironic.Publish(n.machine.Name+".iso", []byte("not an operating system"))
	n.Expect(err).NotTo(HaveOccurred())
	n.call(http.MethodPatch, "", []object{
		{"op": "add", "path": "/instance_info/boot_iso", "value": image},
		{"op": "add", "path": "/instance_info/capabilities", "value": object{"boot_mode": "uefi", "secure_boot": "true"}},
	})
	n.set("provision", "provide")

	n.Expect(n.set("provision", "active").ProvisionState).To(Equal("active"))
	n.Expect(n.bmc.Host()).To(And(HaveField("Power", machine.On), HaveField("Stage", machine.Removable)))
	n.Expect(n.insertedImages()).To(ConsistOf(ContainSubstring(".iso")))
	n.Expect(n.bmc.Get(n.system + "/SecureBoot").Text("SecureBootCurrentBoot")).To(Equal("Enabled"))

	n.Expect(n.set("provision", "deleted").ProvisionState).To(Equal("available"))
	n.Expect(n.bmc.Host().Power).To(Equal(machine.Off))
	n.Expect(n.insertedImages()).To(BeEmpty())
}

func (n node) insertedImages() (images []string) {
	manager := n.bmc.Get("/redfish/v1/Managers").Members()[0]
	for _, drive := range n.bmc.Get(manager + "/VirtualMedia").Members() {
		if image := n.bmc.Get(drive).Text("Image"); image != "" {
			images = append(images, image)
		}
	}
	return images
}

func cleaning(driver, step string, args object) object {
	return object{"target": "clean", "clean_steps": []object{{"interface": driver, "step": step, "args": args}}}
}

func (n node) clean(driver, step string, args object) ironic.Node {
	n.t.Helper()
	return n.change("provision", cleaning(driver, step, args), ironic.Node.Idle)
}

func (n node) raid() {
	volumes := n.system + "/Storage/1/Volumes"
	n.clean("raid", "delete_configuration", object{})
	n.Expect(n.bmc.Get(volumes).Members()).To(BeEmpty())

	n.call(http.MethodPut, "/states/raid",
		object{"logical_disks": []object{{"raid_level": "1", "size_gb": 100, "is_root_volume": true}}})
	cleaned := n.clean("raid", "create_configuration", object{})

	n.Expect(n.bmc.Get(volumes).Members()).To(HaveLen(1))
	volume := n.bmc.Get(n.bmc.Get(volumes).Members()[0])
	n.Expect([]any{volume.At("RAIDType"), volume.At("CapacityBytes"), volume.At("Links/Drives")}).To(
		HaveExactElements("RAID1", 100<<30, HaveLen(2)))
	n.Expect(cleaned.RAIDConfig["logical_disks"]).To(ConsistOf(HaveKeyWithValue("id", volume.Text("Id"))))
}

func (n node) secureBootKeys() {
	n.clean("management", "clear_secure_boot_keys", object{})
	n.Expect(n.bmc.Get(n.system + "/SecureBoot").Text("SecureBootMode")).To(Equal("SetupMode"))
	n.clean("management", "reset_secure_boot_keys_to_default", object{})
	n.Expect(n.bmc.Get(n.system + "/SecureBoot").Text("SecureBootMode")).To(Equal("UserMode"))
}

func (n node) firmware() {
	var images []object
	for _, name := range []string{"bios-9.1.bin", "bmc-9.2.bin"} {
		url, err := n.ironic.Publish(n.machine.Name+"-"+name, []byte("firmware"))
		n.Expect(err).NotTo(HaveOccurred())
		images = append(images, object{"url": url, "checksum": strings.Repeat("0", 40)})
	}

	n.clean("management", "update_firmware", object{"firmware_images": images})

	n.Expect(n.bmc.Host().BIOSVersion).To(Equal("9.1"))
	n.Expect(n.bmc.State().FirmwareVersion).To(Equal("9.2"))
}

// After a BIOS step's reboot, Ironic waits for its agent, and there is none. So the node is
// enrolled anew, which also makes Ironic read the values back.
func (n node) bios() {
	waits := func(node ironic.Node) bool { return node.ProvisionState == "clean wait" && node.Reservation == "" }
	for _, step := range []struct {
		name, want string
		args       object
	}{
		{"apply_configuration", "Disabled", object{"settings": []object{{"name": "ProcTurboMode", "value": "Disabled"}}}},
		{"factory_reset", "Enabled", object{}},
	} {
		n.change("provision", cleaning("bios", step.name, step.args), waits)
		n.Expect(n.bmc.Host().BIOS).To(HaveKeyWithValue("ProcTurboMode", step.want))

		n.call(http.MethodPut, "/maintenance", object{})
		n.call(http.MethodDelete, "", nil)
		n.Expect(n.ironic.Enroll(n.t.Context(), n.machine)).Error().NotTo(HaveOccurred())
		n.Expect(document.Text(n.ask(http.MethodGet, "/bios/ProcTurboMode", nil), "ProcTurboMode", "value")).To(
			Equal(step.want))
	}
}
