package service

import (
	"encoding/xml"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// systemConfiguration is Dell's Server Configuration Profile.
type systemConfiguration struct {
	XMLName    xml.Name            `xml:"SystemConfiguration" json:"-"`
	Model      string              `xml:",attr"`
	ServiceTag string              `xml:",attr"`
	TimeStamp  string              `xml:",attr"`
	Components []exportedComponent `xml:"Component"`
}

type exportedComponent struct {
	FQDD       string              `xml:",attr"`
	Attributes []exportedAttribute `xml:"Attribute"`
}

type exportedAttribute struct {
	Name  string `xml:",attr"`
	Value string `xml:",chardata"`
}

const exportAction = "ExportSystemConfiguration"

// bindExport serves Dell's export of the BIOS's and the BMC's attributes, to the client only.
func (m *Model) bindExport(manager *resource) {
	if m.tasks.tasks == nil || len(m.systems) == 0 {
		return
	}
	for name := range document.Get[document.Object](manager.body, "Actions", "Oem") {
		target := document.Text(manager.body, "Actions", "Oem", name, "target")
		if !strings.HasSuffix(name, "."+exportAction) || target == "" || m.resources[document.Key(target)] != nil {
			continue
		}
		action := m.add(target)
		action.op, action.post = journal.WriteManager, exportConfiguration
	}
}

func exportConfiguration(c *call) *Response {
	var format, include, use, share string
	targets := "ALL"
	problems := c.properties(fields{
		"ExportFormat":              choiceField(&format, "JSON", "XML"),
		"ExportUse":                 choiceField(&use, "Default", "Clone", "Replace"),
		"IncludeInExport":           choiceField(&include, "Default", "IncludeReadOnly"),
		"ShareParameters/ShareType": choiceField(&share, "LOCAL"),
		"ShareParameters/Target": textField(&targets).then(func() *flaw {
			for target := range strings.SplitSeq(targets, ",") {
				if problem := choiceField(&target, "ALL", "BIOS", "IDRAC")(target); problem != nil {
					return problem
				}
			}
			return nil
		}),
	}, "ExportFormat")
	if len(problems) > 0 {
		return c.refuse(problems...)
	}
	configuration := c.configuration(strings.Split(targets, ","), include == "IncludeReadOnly")
	result := encode(document.Object{"SystemConfiguration": configuration})
	if format == "XML" {
		result, _ = xml.Marshal(configuration) // It holds only strings.
	}
	return &Response{Status: http.StatusAccepted, location: c.model().taskURI(c.state.Tasks.Export(string(result)))}
}

func (c *call) configuration(targets []string, withReadOnly bool) systemConfiguration {
	m := c.model()
	system := c.service.identity().personalize(m.tree.At(m.systems[0].uri))
	configuration := systemConfiguration{
		Model: document.Text(system, "Model"), ServiceTag: document.Text(system, "SerialNumber"),
		TimeStamp: timestamp(c.state.Manager.Now()),
	}
	add := func(target, fqdd string, settings *machine.Settings) {
		if !slices.Contains(targets, target) && !slices.Contains(targets, "ALL") {
			return
		}
		component, values := exportedComponent{FQDD: fqdd}, settings.Current()
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if withReadOnly || !settings.Registry.Attributes[name].ReadOnly {
				component.Attributes = append(component.Attributes, exportedAttribute{name, fmt.Sprint(values[name])})
			}
		}
		configuration.Components = append(configuration.Components, component)
	}
	add("BIOS", "BIOS.Setup.1-1", &c.state.Systems[0].BIOS.Settings)
	for _, uri := range slices.Sorted(maps.Keys(m.manager.registries)) {
		add("IDRAC", path.Base(uri), c.state.Manager.Settings(m.manager.registries[uri]))
	}
	return configuration
}

// exportResult is what the task of an export answers with, in place of itself.
func exportResult(task *machine.Task) *Response {
	reply := &Response{Status: http.StatusOK, Body: []byte(task.Result)}
	if strings.HasPrefix(task.Result, "<") {
		reply.mediaType = "application/xml"
	}
	return reply
}
