package capture

import (
	"path"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// Service is a service whose collection the simulator fills.
type Service struct {
	// Link is its name in the service root, and Collection that of its collection.
	Link, Collection string
}

// The services.
var (
	Sessions = Service{"SessionService", "Sessions"}
	Accounts = Service{"AccountService", "Accounts"}
	Events   = Service{"EventService", "Subscriptions"}
	Tasks    = Service{"Tasks", "Tasks"}
)

// UnlinkedSettings is the name below a BIOS at which AMI's firmware has a settings object that it does not link to.
const UnlinkedSettings = "SD"

// AddService takes from donor the service or its collection, if the tree lacks it.
func (t *Tree) AddService(s Service, donor document.Tree) {
	root, donated := t.At(document.Root), donor.Follow(donor.At(document.Root), s.Link)
	if donor.Follow(donated, s.Collection) == nil {
		return
	}
	service := t.Follow(root, s.Link)
	if service == nil {
		uri := document.URI(donated)
		if document.Key(document.Target(root, s.Link)) != document.Key(uri) {
			root[s.Link] = document.Link(uri)
		}
		if service = t.At(uri); service == nil {
			t.adopt(donor, uri)
			return
		}
	}
	uri := document.Target(service, s.Collection)
	if !insideRoot(uri) {
		uri = document.Target(donated, s.Collection)
		service[s.Collection] = document.Link(uri)
	}
	t.AddLike(uri, donor.Follow(donated, s.Collection))
}

// adopt takes the resources at and below uri from donor, where the tree has none.
func (t *Tree) adopt(donor document.Tree, uri string) {
	for key, resource := range donor {
		if strings.HasPrefix(key+"/", document.Key(uri)+"/") && t.Bodies[key] == nil {
			t.Bodies[key] = resource
		}
	}
}

// AddLike puts an empty collection of the same type as other at uri, unless a resource is there.
func (t *Tree) AddLike(uri string, other document.Object) {
	if insideRoot(uri) && t.At(uri) == nil {
		t.Bodies.Put(document.Merge(document.Link(uri), document.Object{
			"@odata.type": other["@odata.type"], "Name": other["Name"], "Members": []any{},
		}))
	}
}

// AddSettingsObject revives the dead link through which owner's attributes are
// written, since a client that sees such a link writes nowhere else.
func (t *Tree) AddSettingsObject(owner document.Object) {
	uri := document.Target(owner, "@Redfish.Settings", "SettingsObject")
	if owner["Attributes"] == nil || !insideRoot(uri) || t.At(uri) != nil {
		return
	}
	t.Bodies.Put(document.Merge(document.Link(uri), document.Object{
		"@odata.type": owner["@odata.type"], "Id": path.Base(uri), "Name": "Pending settings",
		"Attributes": document.Object{},
	}))
}

func insideRoot(uri string) bool { return strings.HasPrefix(document.Key(uri), document.Root+"/") }
