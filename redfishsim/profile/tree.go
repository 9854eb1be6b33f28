package profile

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// templates maps paths, which may hold placeholders, to merge patches.
type templates = map[string]document.Object

const (
	systemPath  = "/Systems/<system>"
	managerPath = "/Managers/<manager>"
)

// Tree returns the resources of a BMC with that many systems, as a capture of
// it would hold them.
func (p *Profile) Tree(systems int) document.Tree {
	tree, v := document.Tree{}, p.variables(systems)
	derived := []templates{p.systemTemplates(), p.biosTemplates(), p.managerTemplates(), p.mediaTemplates()}
	for _, layer := range slices.Concat(derived, p.inherited, []templates{p.Resources}) {
		v.apply(tree, layer)
	}
	fillCopies(tree)
	complete(tree)
	return tree
}

func (p *Profile) systemTemplates() templates {
	t := templates{}
	t[systemPath] = document.Object{
		"BiosVersion": p.BIOS.Version,
		"Boot": document.Object{
			"BootSourceOverrideMode":                           p.Boot.Mode,
			"BootSourceOverrideTarget@Redfish.AllowableValues": list(p.Boot.Targets),
		},
		"ProcessorSummary": document.Object{"Count": p.Inventory.Processors},
		"MemorySummary":    document.Object{"TotalSystemMemoryGiB": p.Inventory.DIMMs * dimmGiB},
		"Actions":          p.resetAction(t, systemPath, "ComputerSystem.Reset", p.Power.ResetTypes),
	}
	if p.Boot.Settings != "" {
		t[systemPath]["@Redfish.Settings"] = settingsAnnotation(p.Boot.Settings, nil)
		t[p.Boot.Settings] = document.Object{
			"@odata.type": "#ComputerSystem.v1_22_0.ComputerSystem", "Name": "Pending system settings",
		}
	}
	return t
}

// dimmGiB is the capacity of each module in data/common/hardware.yaml.
const dimmGiB = 32

// resetAction returns the Actions of owner, and adds its ActionInfo to t.
func (p *Profile) resetAction(t templates, owner, name string, kinds []machine.ResetType) document.Object {
	action := document.Object{"target": document.Root + owner + "/Actions/" + name}
	if p.Power.ActionInfo {
		action["@Redfish.ActionInfo"] = document.Root + owner + "/ResetActionInfo"
		t[owner+"/ResetActionInfo"] = document.Object{
			"@odata.type": "#ActionInfo.v1_1_2.ActionInfo", "Name": "Reset parameters",
			"Parameters": []any{document.Object{
				"Name": "ResetType", "Required": true, "DataType": "String", "AllowableValues": list(kinds),
			}},
		}
	} else {
		action["ResetType@Redfish.AllowableValues"] = list(kinds)
	}
	return document.Object{"#" + name: action}
}

func settingsAnnotation(path string, applyTimes []string) document.Object {
	annotation := document.Object{"@odata.type": "#Settings.v1_3_5.Settings", "SettingsObject": linkPrefix + path}
	if len(applyTimes) > 0 {
		annotation["SupportedApplyTimes"] = list(applyTimes)
	}
	return annotation
}

func (p *Profile) biosTemplates() templates {
	if len(p.BIOS.Attributes) == 0 {
		return nil
	}
	t := registryTemplates(p.BIOS.Registry, p.BIOS.Attributes, "ReadOnly")
	bios := document.Object{"AttributeRegistry": p.BIOS.Registry, "Attributes": p.BIOS.Attributes.defaults()}
	t[systemPath+"/Bios"] = bios
	if p.BIOS.Pending != "" {
		bios["@Redfish.Settings"] = settingsAnnotation(p.BIOS.Pending, p.BIOS.ApplyTimes)
		t[p.BIOS.Pending] = document.Object{
			"@odata.type": "#Bios.v1_2_0.Bios", "Name": "Pending BIOS settings",
			"AttributeRegistry": p.BIOS.Registry, "Attributes": document.Object{},
		}
		if p.BIOS.FullCopy {
			t[p.BIOS.Pending]["Attributes"] = bios["Attributes"]
		}
	}
	return t
}

func (p *Profile) managerTemplates() templates {
	t := templates{}
	if m := p.Manager; len(m.Attributes) > 0 {
		t = registryTemplates(m.Registry, m.Attributes, m.ReadOnlyKey)
		t[m.Settings] = document.Object{
			"Name": "Manager attributes", "AttributeRegistry": m.Registry, "Attributes": m.Attributes.defaults(),
		}
	}
	t[managerPath] = document.Object{
		"FirmwareVersion": p.FirmwareVersion,
		"Actions":         p.resetAction(t, managerPath, "Manager.Reset", p.Manager.ResetTypes),
	}
	return t
}

func (p *Profile) mediaTemplates() templates {
	t := templates{}
	for _, drives := range []struct {
		owner, id string
		ids       []string
	}{{systemPath, "<systemMedia>", p.Media.System}, {managerPath, "<managerMedia>", p.Media.Manager}} {
		if len(drives.ids) == 0 {
			continue
		}
		collection := drives.owner + "/VirtualMedia"
		drive := collection + "/" + drives.id
		t[drives.owner] = document.Object{"VirtualMedia": linkPrefix + collection}
		t[collection] = document.Object{"@odata.type": "#VirtualMediaCollection.VirtualMediaCollection", "Name": "Virtual media"}
		t[drive] = document.Object{
			"@odata.type": "#VirtualMedia.v1_6_0.VirtualMedia", "Name": "Virtual drive",
			"MediaTypes": []any{"CD", "DVD", "USBStick"},
		}
		if !p.Media.PatchOnly {
			actions := document.Object{}
			for _, name := range []string{"VirtualMedia.InsertMedia", "VirtualMedia.EjectMedia"} {
				actions["#"+name] = document.Object{"target": document.Root + drive + "/Actions/" + name}
			}
			t[drive]["Actions"] = actions
		}
	}
	return t
}

// complete gives each resource an Id, and each collection the resources right
// below it as members, unless the profile has said otherwise.
func complete(tree document.Tree) {
	below := map[string][]any{}
	byLengthThenName := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
	for _, key := range slices.SortedFunc(maps.Keys(tree), byLengthThenName) {
		below[path.Dir(key)] = append(below[path.Dir(key)], document.Link(document.URI(tree[key])))
	}
	for key, resource := range tree {
		switch isCollection := strings.HasSuffix(document.Type(resource), "Collection"); {
		case isCollection && resource["Members"] == nil:
			resource["Members"] = append([]any{}, below[key]...)
		case !isCollection && resource["Id"] == nil:
			resource["Id"] = path.Base(document.URI(resource))
		}
	}
}

func list[T ~string](values []T) []any {
	items := make([]any, len(values))
	for i, value := range values {
		items[i] = string(value)
	}
	return items
}
