package service

import (
	"net/url"
	"path"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// bindMedia makes owner's virtual drives live. They are attached to one system.
func (m *Model) bindMedia(owner *resource, system int) {
	for _, body := range m.tree.Members(m.tree.Follow(owner.body, "VirtualMedia")) {
		r := m.partOf(system, body)
		if r == nil {
			continue
		}
		r.op = journal.Media
		d := drive{System: system, ID: path.Base(document.Key(r.uri))}
		r.addView(d.show)
		r.addEdit(d.offer)
		m.bindAction(r, "VirtualMedia.InsertMedia", journal.Media, d.insert)
		m.bindAction(r, "VirtualMedia.EjectMedia", journal.Media, d.eject)
	}
}

type drive machine.Slot

func (d drive) show(c *call, body document.Object) {
	media := c.state.Media(machine.Slot(d))
	body["Inserted"], body["WriteProtected"] = media.Inserted, media.WriteProtected || media.Image == ""
	body["Image"], body["ImageName"], body["ConnectedVia"] = nil, nil, "NotConnected"
	if media.Image != "" {
		name, _, _ := strings.Cut(media.Image, "?")
		body["Image"], body["ImageName"], body["ConnectedVia"] = media.Image, path.Base(name), "URI"
	}
}

func mediaFields(media *machine.Media) fields {
	return fields{
		"Image":          imageField(&media.Image),
		"Inserted":       boolField(&media.Inserted),
		"WriteProtected": boolField(&media.WriteProtected),
		// The image is never fetched, so how to fetch it does not matter.
		"UserName": ignoredField, "Password": ignoredField, "TransferMethod": ignoredField, "TransferProtocolType": ignoredField,
	}
}

// imageField takes the address of a file: a URL, or the path of a share.
func imageField(into *string) field {
	return textField(into).then(func() *flaw {
		if _, err := url.Parse(*into); err != nil && strings.Contains(*into, "://") || !strings.Contains(*into, "/") {
			return badFormat("it must be the URI of a file")
		}
		return nil
	})
}

func (d drive) insert(c *call) *Response {
	media := machine.Media{Inserted: true, WriteProtected: true}
	if problems := c.parameters("VirtualMedia.InsertMedia", mediaFields(&media), "Image"); len(problems) > 0 {
		return c.refuse(problems...)
	}
	if c.state.Media(machine.Slot(d)).Inserted {
		return c.refuse(inUse("eject the drive first"))
	}
	c.state.SetMedia(machine.Slot(d), media)
	return noContent()
}

func (d drive) eject(c *call) *Response {
	c.state.SetMedia(machine.Slot(d), machine.Media{})
	return noContent()
}

// offer mounts by PATCH: an image inserts itself, and null or "" ejects.
func (d drive) offer(c *call, e *edit) {
	media := c.state.Media(machine.Slot(d))
	if c.Body["Image"] != nil {
		media.Inserted, media.WriteProtected = true, true
	}
	writable := mediaFields(&media)
	if image, given := c.Body["Image"]; given && (image == nil || image == "") {
		media.Image, writable["Image"] = "", ignoredField
	}
	e.check(func() *message {
		if c.Body["Inserted"] == true && media.Image == "" {
			return propertyMissing("Image")
		}
		return nil
	})
	e.offer(writable, func() {
		if media.Image == "" {
			media = machine.Media{}
		}
		c.state.SetMedia(machine.Slot(d), media)
	})
}
