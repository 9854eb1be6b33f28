package service_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const (
	volumes    = sim.System + "/Storage/1/Volumes"
	drives     = sim.System + "/Storage/1/Drives/"
	driveBytes = 960197124096
)

// onDrives returns the body of a POST for a volume.
func onDrives(properties string, ids ...int) string {
	var links []string
	for _, id := range ids {
		links = append(links, fmt.Sprintf(`{"@odata.id": "%s%d"}`, drives, id))
	}
	return `{` + properties + `, "Links": {"Drives": [` + strings.Join(links, ",") + `]}}`
}

func sixEmptyDrives(t *testing.T) sim.Client {
	c := sim.Start(t, redfishsim.Spec{Profile: "six.yaml", ProfileText: "{name: six, inventory: {drives: 6}}"})
	NewWithT(t).Expect(c.Delete(volumes + "/1")).To(sim.Answer(204))
	return c
}

func TestVolumesAreCreatedAndDeleted(t *testing.T) {
	g, c := NewWithT(t), sim.StartWith(t, redfishsim.Options{}, redfishsim.Spec{}, redfishsim.Spec{Name: "other"})
	mirror := onDrives(`"Name": "data", "RAIDType": "RAID1", "CapacityBytes": 1000`, 1, 2)
	g.Expect(c.Post(volumes, mirror)).To(sim.Answer(400, "ResourceCreationConflict"))
	g.Expect(asRole(g, c, "ReadOnly").Delete(volumes + "/1")).To(sim.Answer(403))

	g.Expect(c.Delete(volumes + "/1")).To(sim.Answer(204))
	created := c.Post(volumes, mirror)

	g.Expect(created).To(And(sim.Answer(201), HaveField("Location()", volumes+"/2")))
	g.Expect(c.Get(volumes + "/2").Body).To(And(Equal(created.Body), HaveKeyWithValue("Name", "data")))
	g.Expect(c.Get(volumes).Members()).To(ConsistOf(volumes + "/2"))
	g.Expect(c.Get(drives + "1").At("Links/Volumes")).To(ConsistOf(document.Link(volumes + "/2")))
	g.Expect(c.Get(volumes + "/1")).To(sim.Answer(404))
	g.Expect(c.To("other").Get(volumes).Members()).To(ConsistOf(volumes + "/1"))

	g.Expect(c.Delete(volumes + "/2")).To(sim.Answer(204))
	g.Expect(c.Delete(volumes + "/2")).To(sim.Answer(404))
	g.Expect(c.Get(drives + "1").At("Links/Volumes")).To(BeEmpty())
	g.Expect(logged(c, systemLog)).To(
		Equal([]string{volumes + "/1 was deleted.", volumes + "/2 was created.", volumes + "/2 was deleted."}))
	c.Fleet.Reset()
	g.Expect(c.Get(volumes).Members()).To(ConsistOf(volumes + "/1"))
}

func TestAVolumeTakesAllTheRoomThatItsLevelLeaves(t *testing.T) {
	c := sixEmptyDrives(t)
	for level, data := range map[string]int{"RAID0": 6, "RAID1": 1, "RAID5": 5, "RAID6": 4, "RAID10": 3, "RAID50": 4} {
		created := c.Post(volumes, onDrives(`"RAIDType": "`+level+`"`, 1, 2, 3, 4, 5, 6))
		NewWithT(t).Expect(created.At("CapacityBytes")).To(Equal(data*driveBytes), level)
		c.Delete(created.Location())
	}
}

func TestVolumesShareDrives(t *testing.T) {
	g, c := NewWithT(t), sixEmptyDrives(t)
	c.Post(volumes, onDrives(`"RAIDType": "RAID5", "CapacityBytes": 2000`, 1, 2, 3))

	g.Expect(c.Post(volumes, onDrives(`"VolumeType": "Mirrored"`, 3, 4)).At("CapacityBytes")).To(Equal(driveBytes - 1000))
	unplaced := c.Post(volumes, fmt.Sprintf(`{"RAIDType": "RAID1", "CapacityBytes": %d}`, driveBytes))
	g.Expect(unplaced.At("Links/Drives")).To(ConsistOf(document.Link(drives+"5"), document.Link(drives+"6")))
}

func TestABadVolumeIsRefused(t *testing.T) {
	g, c := NewWithT(t), sixEmptyDrives(t)
	for body, want := range map[string]string{
		`{}`:                                   "RAIDType is required",
		`{"RAIDType": "RAID7"}`:                "choose from RAID0, RAID1",
		`{"RAIDType": "RAID60"}`:               "needs 8 drives with room, and there are 6",
		`{"RAIDType": "RAID0", "Drives": [1]}`: "objects with an @odata.id",
		`{"RAIDType": "RAID0", "CapacityBytes": 9223372036854775807}`:        "needs 1 drives with room",
		`{"RAIDType": "RAID1", "CapacityBytes": 0}`:                          "it must be from 1",
		`{"RAIDType": "RAID0", "@Redfish.OperationApplyTime": "OnReset"}`:    "choose from Immediate",
		onDrives(`"RAIDType": "RAID5"`, 1, 2):                                "at least 3 drives",
		onDrives(`"RAIDType": "RAID10"`, 1, 2, 3, 4, 5):                      "an even number",
		onDrives(`"RAIDType": "RAID1"`, 1, 1):                                "names a drive twice",
		onDrives(`"RAIDType": "RAID1"`, 1, 7):                                "choose from " + drives + "1",
		onDrives(`"RAIDType": "RAID1", "CapacityBytes": 960197124097`, 1, 2): "room for 960197124096 bytes",
	} {
		g.Expect(c.Post(volumes, body)).To(And(sim.Answer(400), HaveField("Raw", ContainSubstring(want))), body)
	}
	g.Expect(c.Get(volumes).Members()).To(BeEmpty())

	for range machine.MaxCreated {
		g.Expect(c.Post(volumes, `{"RAIDType": "RAID0", "CapacityBytes": 1}`)).To(sim.Answer(201))
	}
	g.Expect(c.Post(volumes, `{"RAIDType": "RAID0", "CapacityBytes": 1}`)).To(
		sim.Answer(400, "CreateLimitReachedForResource"))
}
