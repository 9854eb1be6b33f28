package service

import (
	"encoding/base64"
	"path"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// bindLicenses lets clients install and delete licences. None is read, kept or needed for anything.
func (m *Model) bindLicenses() {
	service := m.linked("LicenseService", m.root(), "LicenseService")
	if service == nil {
		return
	}
	collection := m.linked("LicenseCollection", service.body, "Licenses")
	if collection == nil {
		return
	}
	m.secrets["LicenseString"] = true
	service.op, collection.op = journal.WriteManager, journal.WriteManager
	licenses := m.bindOpenCollection(collection, document.Object{
		"@odata.type": "#License.v1_1_1.License", "LicenseType": "Production", "LicenseOrigin": "Installed",
		"AuthorizationScope": "Service", "Removable": true,
		"Status": document.Object{"State": "Enabled", "Health": "OK"},
	})
	install := func(c *call, name string) *Response {
		return licenses.create(c, document.Object{"Name": name, "InstallDate": timestamp(c.state.Manager.Now())})
	}
	collection.post = func(c *call) *Response {
		if problems := c.properties(fields{"LicenseString": base64Field}, "LicenseString"); len(problems) > 0 {
			return c.refuse(problems...)
		}
		return install(c, "License")
	}
	const action = "LicenseService.Install"
	m.bindAction(service, action, journal.WriteManager, func(c *call) *Response {
		var uri string
		problems := c.parameters(action, fields{
			"LicenseFileURI": imageField(&uri), "TransferProtocol": ignoredField,
			"Username": ignoredField, "Password": ignoredField,
		}, "LicenseFileURI")
		if len(problems) > 0 {
			return c.refuse(problems...)
		}
		file, _, _ := strings.Cut(redactURL(uri), "?")
		return install(c, path.Base(file))
	})
}

func base64Field(value any) *flaw {
	text, _ := value.(string)
	if _, err := base64.StdEncoding.DecodeString(text); err != nil || text == "" {
		return badFormat("it must be a string in Base64")
	}
	return nil
}
