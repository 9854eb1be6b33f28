package profile

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

const (
	// maxParts bounds each count in an [Inventory].
	maxParts = 256
	// maxRepeats bounds the resources or list items that one text can stand for.
	maxRepeats = 4096
)

var (
	idPattern   = regexp.MustCompile(`^\w[\w.-]*$`)
	pathPattern = regexp.MustCompile(`^(/([\w.-]|<\w+>)*)+$`)
)

// checker reports problems at the line of the key that they are about.
type checker struct {
	file *yamlfile.File
	root *yaml.Node
}

// require reports a problem unless ok. Slashes separate the parts of key.
func (c checker) require(ok bool, key, format string, args ...any) {
	if ok {
		return
	}
	node := c.root
	for name := range strings.SplitSeq(key, "/") {
		if inner := yamlfile.Lookup(node, name); inner != nil {
			node = inner
		}
	}
	c.file.Problemf(node.Line, "%s: "+format, append([]any{strings.ReplaceAll(key, "/", ".")}, args...)...)
}

func (p *Profile) validate(file *yamlfile.File, root *yaml.Node) {
	c := checker{file, root}
	if p.validateLimits(c); file.Err() != nil {
		return // The other checks count up to these numbers.
	}
	p.validateNames(c)
	p.BIOS.Attributes.validate(c, "bios")
	p.Manager.Attributes.validate(c, "manager")
	for _, kind := range p.Power.ResetTypes {
		c.require(slices.Contains(machine.ResetTypes(), kind), "power/resetTypes",
			"unknown reset type %q: choose from %v", kind, machine.ResetTypes())
	}
	c.require(p.Boot.Mode == "UEFI" || p.Boot.Mode == "Legacy", "boot/mode", "must be UEFI or Legacy")
	c.require(p.Update.Reply == ReplyTask || p.Update.Reply == ReplyLocation, "update/reply", "must be task or location")
	for key, id := range map[string]string{"bios": p.Update.BIOS.StagedID, "bmc": p.Update.BMC.StagedID} {
		c.require(id == "" || idPattern.MatchString(id), "update/"+key+"/stagedID",
			"%q must be letters, digits, dots, dashes and underscores", id)
	}
	fault.CheckSpecs(file, slices.Concat(p.Faults, p.Rules))
	for key := range yamlfile.Pairs(yamlfile.Lookup(root, "resources")) {
		if !p.validPath(key.Value) {
			file.Problemf(key.Line, "resources: %q %s", key.Value, pathRule)
		}
	}
	p.variables(1).checkRepeats(file, yamlfile.Lookup(root, "resources"))
}

// checkRepeats finds the texts whose placeholders multiply beyond reason.
func (v variables) checkRepeats(file *yamlfile.File, node *yaml.Node) {
	if node == nil {
		return
	}
	repeats := 1
	for name, values := range v {
		if strings.Contains(node.Value, name) {
			repeats = min(repeats*len(values), maxRepeats+1)
		}
	}
	if repeats > maxRepeats {
		file.Problemf(node.Line, "resources: %q stands for more than %d things", node.Value, maxRepeats)
	}
	for _, child := range node.Content {
		v.checkRepeats(file, child)
	}
}

const pathRule = "must be a path below /redfish/v1, such as /Systems/<system>/Bios, " +
	"with no placeholders but <system>, <manager>, <chassis>, <cpu>, <dimm>, <nic>, <drive>, <systemMedia> and <managerMedia>"

func (p *Profile) validPath(path string) bool {
	known := p.variables(1)
	for _, name := range placeholder.FindAllString(path, -1) {
		if _, ok := known[name]; !ok {
			return false
		}
	}
	return pathPattern.MatchString(path) && !strings.HasPrefix(path, "/redfish")
}

func (p *Profile) validateNames(c checker) {
	for key, ids := range map[string][]string{
		"ids/system": {strings.ReplaceAll(p.IDs.System, "<n>", "1")}, "ids/manager": {p.IDs.Manager}, "ids/chassis": {p.IDs.Chassis},
		"media/system": p.Media.System, "media/manager": p.Media.Manager,
		"bios/registry": {p.BIOS.Registry}, "manager/registry": {p.Manager.Registry},
	} {
		for _, id := range ids {
			c.require(idPattern.MatchString(id), key, "%q must be letters, digits, dots, dashes and underscores", id)
		}
	}
	c.require(p.validPath(p.Manager.Settings), "manager/settings", pathRule)
	for key, path := range map[string]string{"bios/pending": p.BIOS.Pending, "boot/settings": p.Boot.Settings} {
		c.require(path == "" || p.validPath(path) && strings.Contains(path, "<system>/"), key,
			"must be a path below its system, such as /Systems/<system>/Bios/Settings")
	}
}

func (p *Profile) validateLimits(c checker) {
	for key, count := range map[string]int{
		"processors": p.Inventory.Processors, "dimms": p.Inventory.DIMMs, "nics": p.Inventory.NICs, "drives": p.Inventory.Drives,
	} {
		c.require(count >= 1 && count <= maxParts, "inventory/"+key, "must be from 1 to %d", maxParts)
	}
	a := p.Accounts
	c.require(a.Slots >= 0 && a.Slots <= machine.MaxAccounts, "accounts/slots", "must be from 0 to %d", machine.MaxAccounts)
	c.require(a.FirstID >= 1 && (a.Slots <= 0 || a.FirstID <= a.Slots), "accounts/firstID", "must be at least 1, and name one of the slots")
	c.require(a.MinPassword >= 0 && (a.MaxPassword == 0 || a.MaxPassword >= a.MinPassword), "accounts/minPassword", "must be from 0 to maxPassword")
	c.require(a.Lockout.Threshold >= 0, "accounts/lockout/threshold", "cannot be negative")
	c.require(p.Sessions.Limit >= 1, "sessions/limit", "must be at least 1")
	c.require(p.Sessions.Timeout > 0, "sessions/timeout", "must be positive")
	c.require(p.Protocol.SessionTimeoutUnit > 0, "protocol/sessionTimeoutUnit", "must be positive")
	c.require(p.Protocol.PageSize >= 0, "protocol/pageSize", "cannot be negative")
	c.require(p.Protocol.MaxConnections >= 1, "protocol/maxConnections", "must be at least 1")
	c.require(p.InstantScale >= 0 && p.InstantScale <= 1, "instantScale", "must be from 0 to 1")
}

func (a Attributes) validate(c checker, section string) {
	types := []machine.AttributeType{machine.Enumeration, machine.String, machine.Integer, machine.Boolean, machine.Password}
	for name, attribute := range a {
		key := section + "/attributes/" + name
		if !slices.Contains(types, attribute.Type) {
			c.require(false, key, "unknown type %q: choose from %v", attribute.Type, types)
		} else if attribute.Type != machine.Password {
			_, err := attribute.Check(attribute.Default)
			c.require(err == nil, key, "default: %v", err)
		}
		for _, problem := range a.dependencyProblems(attribute) {
			c.require(false, key+"/dependencies", "%s", problem)
		}
		for value := range attribute.DisplayNames {
			c.require(slices.Contains(attribute.Values, value), key, "displayNames: %q is not one of its values", value)
		}
	}
}
