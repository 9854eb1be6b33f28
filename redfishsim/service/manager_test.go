package service_test

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// listener stands for a server that a BMC is told about. It reports each request.
func listener(t *testing.T, handle http.HandlerFunc) (url string, received <-chan sim.Reply) {
	t.Helper()
	requests := make(chan sim.Reply, 16)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, _ := io.ReadAll(r.Body)
		requests <- sim.Reply{Header: r.Header, Raw: string(text)}
		if handle != nil {
			handle(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func TestManagerResetHasDowntime(t *testing.T) {
	g, c := NewWithT(t), lifelike(t, redfishsim.Spec{Power: machine.On})
	session := c.InSession(c.Login())

	g.Expect(session.Post(sim.ManagerReset, `{"ResetType": "GracefulRestart"}`)).To(sim.Answer(204))
	c.Clock.Advance(59 * time.Second)
	g.Expect(c.Get(document.Root)).To(sim.Dropped())
	c.Clock.Advance(time.Second)

	g.Expect(session.Get(sim.System)).To(sim.Answer(401))
	g.Expect(c.Get(sim.System).Text("PowerState")).To(Equal("On"))
	g.Expect(c.Get(sim.Manager).Text("LastResetTime")).To(Equal("2030-01-01T00:00:00+00:00"))
}

func TestVirtualMediaIsNeverFetched(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	const drive, managers = sim.System + "/VirtualMedia/CD1", sim.Manager + "/VirtualMedia/CD1"
	server, fetches := listener(t, nil)
	image := `{"Image": "` + server + `/os.iso"}`

	g.Expect(c.Post(drive+"/Actions/VirtualMedia.InsertMedia", image)).To(sim.Answer(204))
	g.Expect(c.Get(managers).Body).To(And(HaveKeyWithValue("Inserted", true), HaveKeyWithValue("ImageName", "os.iso")))
	g.Expect(c.Post(drive+"/Actions/VirtualMedia.InsertMedia", image)).To(sim.Answer(409, "ResourceInUse"))
	g.Expect(c.Post(managers+"/Actions/VirtualMedia.EjectMedia", `{}`)).To(sim.Answer(204))
	g.Expect(c.Get(drive).Body).To(And(HaveKeyWithValue("Inserted", false), HaveKeyWithValue("Image", BeNil())))

	g.Expect(c.Patch(drive, image).At("Inserted")).To(BeTrue())
	g.Expect(c.Patch(drive, `{"Image": null, "Inserted": false}`).Body).To(HaveKeyWithValue("Image", BeNil()))
	g.Expect(c.Post(sim.SimpleUpdate, `{"ImageURI": "`+server+`/bmc.bin"}`)).To(sim.Answer(202))
	g.Expect(c.Fleet.Close()).To(Succeed())
	g.Expect(fetches).NotTo(Receive())
}

func TestUpdateOfTheBMC(t *testing.T) {
	g, c := NewWithT(t), lifelike(t, redfishsim.Spec{FirmwareVersion: "1.5"})
	const image = `{"ImageURI": "http://127.0.0.1/bmc-2.0.1.bin?v=9.9"}`

	started := c.Post(sim.SimpleUpdate, image)
	g.Expect(started).To(sim.Answer(202))
	g.Expect(c.Post(sim.SimpleUpdate, image)).To(sim.Answer(409, "ResourceInUse"))
	c.Clock.Advance(time.Minute)
	g.Expect(c.Get(started.Location())).To(sim.Answer(202))
	g.Expect(c.Get(started.Text("@odata.id")).At("PercentComplete")).To(Equal(50))
	g.Expect(c.Get(sim.Manager).Text("FirmwareVersion")).To(Equal("1.5"))

	c.Clock.Advance(time.Minute)
	g.Expect(c.Get(started.Location())).To(sim.Dropped())
	c.Clock.Advance(time.Minute)
	g.Expect(c.Get(started.Location())).To(And(sim.Answer(200), HaveField("Body", HaveKeyWithValue("TaskState", "Completed"))))
	g.Expect(c.Get(sim.Manager).Text("FirmwareVersion")).To(Equal("2.0.1"))
	g.Expect(c.Get("/redfish/v1/UpdateService/FirmwareInventory/BMC").Text("Version")).To(Equal("2.0.1"))
}

func TestDeletingATaskCancelsIt(t *testing.T) {
	g, c := NewWithT(t), lifelike(t, redfishsim.Spec{})

	task := c.Post(sim.SimpleUpdate, `{"ImageURI": "http://127.0.0.1/bmc-2.0.bin"}`).Text("@odata.id")
	g.Expect(c.Delete(task)).To(sim.Answer(204))
	c.Clock.Advance(time.Hour)

	g.Expect(c.Get(task)).To(sim.Answer(404))
	g.Expect(c.State().FirmwareVersion).To(Equal("1.0.0"))
}

func TestUpdateOfABIOSIsStagedUntilABoot(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Systems: 2})
	const inventory = "/redfish/v1/UpdateService/FirmwareInventory"

	g.Expect(c.Post(sim.SimpleUpdate, `{"ImageURI": "http://127.0.0.1/3.1.bin", "Targets": ["`+inventory+`/BIOS-2"]}`)).To(sim.Answer(202))
	g.Expect(c.Get(inventory).Members()).To(ContainElement(inventory + "/BIOS-2-Staged"))
	g.Expect(c.Get(inventory + "/BIOS-2-Staged").Text("Version")).To(Equal("3.1"))
	g.Expect(c.Get(inventory + "/BIOS-2").Text("Version")).To(Equal("1.0.0"))

	g.Expect(c.PowerOn(0)).To(Succeed())
	g.Expect(c.PowerOn(1)).To(Succeed())
	g.Expect(c.Get("/redfish/v1/Systems/2").Text("BiosVersion")).To(Equal("3.1"))
	g.Expect(c.Get(sim.System).Text("BiosVersion")).To(Equal("1.0.0"))
	g.Expect(c.Get(inventory + "/BIOS-2-Staged")).To(sim.Answer(404))
}

func TestOldTasksMakeRoom(t *testing.T) {
	g, c := NewWithT(t), sim.StartWith(t, redfishsim.Options{PlainHTTP: true}, redfishsim.Spec{})

	for range machine.MaxTasks + 1 {
		c.Post(sim.SimpleUpdate, `{"ImageURI": "http://127.0.0.1/bios.bin"}`)
	}

	tasks := c.Get("/redfish/v1/TaskService/Tasks").Members()
	g.Expect(tasks).To(HaveLen(machine.MaxTasks))
	g.Expect(tasks[0]).To(HaveSuffix("/2"))
}

const testEvent = "/redfish/v1/EventService/Actions/EventService.SubmitTestEvent"

func event(messageID string) OmegaMatcher {
	return HaveField("Raw", ContainSubstring(`"MessageId":"`+messageID+`"`))
}

func TestEventsAreDeliveredInOrder(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	all, allEvents := listener(t, nil)
	tasks, taskEvents := listener(t, nil)
	metrics, reports := listener(t, nil)
	c.Post(sim.Subscriptions, `{"Destination": "`+metrics+`", "EventFormatType": "MetricReport"}`)
	subscription := c.Post(sim.Subscriptions, `{"Destination": "`+all+`", "Context": "mine", "Protocol": "Redfish", "HttpHeaders": [{"X-Key": "hush"}]}`)
	c.Post(sim.Subscriptions, `{"Destination": "`+tasks+`", "RegistryPrefixes": ["TaskEvent"]}`)
	g.Expect(subscription).To(And(sim.Answer(201), HaveField("Raw", Not(ContainSubstring("hush")))))

	c.Power("On")
	c.Power("ForceOff")
	c.Post(testEvent, `{"MessageId": "Test.1.0.Ping"}`)
	g.Expect(c.Delete(subscription.Location())).To(sim.Answer(204))
	c.Post(sim.SimpleUpdate, `{"ImageURI": "http://127.0.0.1/bios.bin"}`)

	var first sim.Reply
	g.Eventually(taskEvents, sim.Patience).Should(Receive(&first))
	g.Expect(first).To(event("TaskEvent.1.0.TaskCompletedOK"))
	g.Expect(allEvents).To(Receive(&first))
	g.Expect(first).To(event("ResourceEvent.1.3.ResourcePoweredOn"))
	g.Expect(first.Raw).To(And(ContainSubstring(`"Context":"mine"`), ContainSubstring(`"OriginOfCondition":{"@odata.id":"`+sim.System)))
	g.Expect(first.Header.Get("X-Key")).To(Equal("hush"))
	g.Expect(allEvents).To(Receive(event("ResourceEvent.1.3.ResourcePoweredOff")))
	g.Expect(allEvents).To(Receive(event("Test.1.0.Ping")))
	g.Expect(allEvents).NotTo(Receive())
	g.Expect(reports).NotTo(Receive())
}

func TestEventDeliveryFollowsNoRedirectAndLogsNoSecret(t *testing.T) {
	logs := gbytes.NewBuffer()
	g, c := NewWithT(t), sim.StartWith(t, redfishsim.Options{Logger: slog.New(slog.NewTextHandler(logs, nil))}, redfishsim.Spec{})
	elsewhere, strays := listener(t, nil)
	redirecting, _ := listener(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
	})
	dropping, _ := listener(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	c.Post(sim.Subscriptions, `{"Destination": "`+dropping+`/?key=hush"}`)
	c.Post(sim.Subscriptions, `{"Destination": "`+redirecting+`/?key=hush"}`)

	c.Power("On")

	g.Eventually(logs, sim.Patience).Should(gbytes.Say("(?s)Could not deliver.*Could not deliver.*status 307"))
	g.Expect(string(logs.Contents())).NotTo(ContainSubstring("hush"))
	g.Expect(strays).NotTo(Receive())
}
