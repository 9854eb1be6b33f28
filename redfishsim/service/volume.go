package service

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// raidLevel is how a RAID type spreads data over drives.
type raidLevel struct {
	leastDrives int
	// spans is the number of equal groups that the drives form.
	spans int
	// data returns how many drives' worth of space n drives give.
	data func(n int) int
}

var raidLevels = map[string]raidLevel{
	"RAID0":  {1, 1, func(n int) int { return n }},
	"RAID1":  {2, 1, func(int) int { return 1 }},
	"RAID5":  {3, 1, func(n int) int { return n - 1 }},
	"RAID6":  {4, 1, func(n int) int { return n - 2 }},
	"RAID10": {4, 2, func(n int) int { return n / 2 }},
	"RAID50": {6, 2, func(n int) int { return n - 2 }},
	"RAID60": {8, 2, func(n int) int { return n - 4 }},
}

// raidOfVolumeType translates the property that RAIDType has replaced.
var raidOfVolumeType = map[string]string{
	"NonRedundant": "RAID0", "Mirrored": "RAID1", "StripedWithParity": "RAID5",
	"SpannedMirrors": "RAID10", "SpannedStripesWithParity": "RAID50",
}

// volume is the part of a volume that decides how much of its drives it takes.
type volume struct {
	raidType string
	capacity int64
	drives   []string
}

func readVolume(body document.Object) volume {
	v := volume{raidType: textOr(body, raidOfVolumeType[document.Text(body, "VolumeType")], "RAIDType")}
	v.capacity, _ = document.Integer(body["CapacityBytes"])
	v.drives = idsOf(document.Items[document.Object](body, "Links", "Drives"), document.URI)
	return v
}

func (v volume) uses(drive *resource) bool {
	return slices.ContainsFunc(v.drives, func(uri string) bool { return document.Key(uri) == document.Key(drive.uri) })
}

func (v volume) dataDrives() int64 {
	if level, known := raidLevels[v.raidType]; known {
		return int64(max(1, level.data(len(v.drives))))
	}
	return int64(max(1, len(v.drives)))
}

// bytesPerDrive rounds up.
func (v volume) bytesPerDrive() int64 { return (v.capacity + v.dataDrives() - 1) / v.dataDrives() }

// array is a controller's drives, and the volumes on them.
type array struct {
	volumes   *openCollection
	drives    []*resource
	raidTypes []string
}

func (m *Model) bindVolumes(storage *resource) {
	collection := m.linked("VolumeCollection", storage.body, "Volumes")
	if collection == nil || collection.post != nil {
		return
	}
	a := &array{raidTypes: m.raidTypes(storage.body)}
	a.volumes = m.bindOpenCollection(collection, document.Object{
		"@odata.type": "#Volume.v1_9_0.Volume", "Encrypted": false,
		"Status": document.Object{"State": "Enabled", "Health": "OK"},
	})
	collection.post = a.create
	for _, link := range document.Items[document.Object](storage.body, "Drives") {
		if drive := m.linked("Drive", link); drive != nil {
			a.drives = append(a.drives, drive)
			if has(drive.body, "Links", "Volumes") {
				drive.addView(a.showVolumesOfDrive)
			}
		}
	}
}

// raidTypes returns those that the controllers name and the simulator knows, or all if they are silent.
func (m *Model) raidTypes(storage document.Object) []string {
	known := slices.Sorted(maps.Keys(raidLevels))
	controllers := document.Items[document.Object](storage, "StorageControllers")
	for _, controller := range slices.Concat(m.tree.Members(m.tree.Follow(storage, "Controllers")), controllers) {
		if has(controller, "SupportedRAIDTypes") {
			named := document.Items[string](controller, "SupportedRAIDTypes")
			return slices.DeleteFunc(known, func(raidType string) bool { return !slices.Contains(named, raidType) })
		}
	}
	return known
}

func (a *array) showVolumesOfDrive(c *call, body document.Object) {
	var added []string
	for _, member := range c.state.Collections.Created(a.volumes.uri) {
		if readVolume(member.Properties).uses(c.resource) {
			added = append(added, document.Child(a.volumes.uri, member.ID))
		}
	}
	c.updateLinks(document.Get[document.Object](body, "Links"), "Volumes", added)
}

// freeBytes returns how much of a drive no volume takes.
func (a *array) freeBytes(c *call, drive *resource) int64 {
	var volumes []volume
	for _, r := range a.volumes.original {
		if !c.state.Collections.Removed(r.uri) {
			volumes = append(volumes, readVolume(r.body))
		}
	}
	for _, member := range c.state.Collections.Created(a.volumes.uri) {
		volumes = append(volumes, readVolume(member.Properties))
	}
	free, _ := document.Integer(drive.body["CapacityBytes"])
	for _, v := range volumes {
		if v.uses(drive) {
			free -= v.bytesPerDrive()
		}
	}
	return max(0, free)
}

func (a *array) create(c *call) *Response {
	var v volume
	var name, volumeType, applyTime string
	var capacity int
	drives := linksField(&v.drives).then(func() *flaw { return a.checkDrives(v.drives) })
	problems := c.properties(fields{
		"Name": textField(&name), "DisplayName": textField(&name),
		"RAIDType":      choiceField(&v.raidType, a.raidTypes...),
		"VolumeType":    choiceField(&volumeType, slices.Sorted(maps.Keys(raidOfVolumeType))...),
		"CapacityBytes": intField(&capacity, 1, math.MaxInt),
		// Dell takes the drives outside Links.
		"Links/Drives": drives, "Drives": drives,
		"@Redfish.OperationApplyTime": choiceField(&applyTime, "Immediate"),
	})
	if len(problems) > 0 {
		return c.refuse(problems...)
	}
	v.raidType, v.capacity = cmp.Or(v.raidType, raidOfVolumeType[volumeType]), int64(capacity)
	if problem := a.place(c, &v); problem != nil {
		return c.refuse(problem)
	}
	links := []any{}
	for _, uri := range v.drives {
		links = append(links, document.Link(uri))
	}
	return a.volumes.create(c, document.Object{
		"Name": cmp.Or(name, v.raidType+" volume"), "RAIDType": v.raidType, "CapacityBytes": v.capacity,
		"Links": document.Object{"Drives": links},
	})
}

// checkDrives also puts the URIs in their canonical spelling.
func (a *array) checkDrives(uris []string) *flaw {
	for i, uri := range uris {
		index := slices.IndexFunc(a.drives, volume{drives: []string{uri}}.uses)
		if index < 0 {
			return notInList(idsOf(a.drives, func(drive *resource) string { return drive.uri }))
		}
		if uris[i] = a.drives[index].uri; slices.Contains(uris[:i], uris[i]) {
			return badFormat("it names a drive twice")
		}
	}
	return nil
}

// place checks that a volume fits. Where the client has not said, it takes the first drives that have
// room, and all the room that they have.
func (a *array) place(c *call, v *volume) *message {
	if v.raidType == "" {
		return propertyMissing("RAIDType")
	}
	if !slices.Contains(a.raidTypes, v.raidType) {
		return notInList(a.raidTypes).inProperty(v.raidType, "RAIDType")
	}
	level := raidLevels[v.raidType]
	if len(v.drives) == 0 {
		needed := max(1, volume{v.raidType, v.capacity, make([]string, level.leastDrives)}.bytesPerDrive())
		for _, drive := range a.drives {
			if len(v.drives) < level.leastDrives && a.freeBytes(c, drive) >= needed {
				v.drives = append(v.drives, drive.uri)
			}
		}
		if len(v.drives) < level.leastDrives {
			reason := fmt.Sprintf("%s needs %d drives with room, and there are %d", v.raidType, level.leastDrives,
				len(v.drives))
			return noRoom(a.volumes.uri, reason)
		}
	}
	if len(v.drives) < level.leastDrives || len(v.drives)%level.spans != 0 {
		reason := fmt.Sprintf("%s needs at least %d drives", v.raidType, level.leastDrives)
		if level.spans > 1 {
			reason += ", and an even number"
		}
		return outOfRange(reason).inProperty(fmt.Sprint(len(v.drives), " drives"), "Links/Drives")
	}
	smallest := int64(math.MaxInt64)
	for _, drive := range a.drives {
		if v.uses(drive) {
			smallest = min(smallest, a.freeBytes(c, drive))
		}
	}
	room := smallest * v.dataDrives()
	if v.capacity = cmp.Or(v.capacity, room); room == 0 || v.capacity > room {
		return noRoom(a.volumes.uri, fmt.Sprintf("these drives have room for %d bytes of %s", room, v.raidType))
	}
	return nil
}
