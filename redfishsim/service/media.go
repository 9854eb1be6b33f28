package service

import (
	"fmt"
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
		d := drive{slot: machine.Slot{System: system, ID: path.Base(document.Key(r.uri))}}
		if r.reply != nil {
			d.captured = &machine.Media{
				Image: document.Text(body, "Image"), Inserted: body["Inserted"] == true,
				WriteProtected: body["WriteProtected"] == true,
			}
		}
		r.gains("Image", "Inserted")
		r.addView(d.show)
		r.addEdit(d.offer)
		m.bindAction(r, "VirtualMedia.InsertMedia", journal.Media, d.insert)
		m.bindAction(r, "VirtualMedia.EjectMedia", journal.Media, d.eject)
	}
}

type drive struct {
	slot machine.Slot
	// captured is what the drive of a capture holds until a client changes it.
	captured *machine.Media
}

// usedKey is where the machine notes that a client has changed the drive.
func (d drive) usedKey() string { return fmt.Sprint("media ", d.slot) }

func (d drive) asCaptured(c *call) bool {
	return d.captured != nil && c.state.Properties(d.usedKey()) == nil && c.state.Media(d.slot) == machine.Media{}
}

func (d drive) holds(c *call) machine.Media {
	if d.asCaptured(c) {
		return *d.captured
	}
	return c.state.Media(d.slot)
}

func (d drive) fill(c *call, media machine.Media) {
	c.state.SetProperties(d.usedKey(), document.Object{})
	c.state.SetMedia(d.slot, media)
}

func (d drive) show(c *call, body document.Object) {
	if d.asCaptured(c) {
		return
	}
	media := d.holds(c)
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
	if d.holds(c).Inserted {
		return c.refuse(inUse("eject the drive first"))
	}
	d.fill(c, media)
	return noContent()
}

func (d drive) eject(c *call) *Response {
	d.fill(c, machine.Media{})
	return noContent()
}

// offer mounts by PATCH: an image inserts itself, and null or "" ejects.
func (d drive) offer(c *call, e *edit) {
	media := d.holds(c)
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
		d.fill(c, media)
	})
}
