package service

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// Image is what a request for an update would install. It is worked out from the request
// alone, since no image is ever fetched.
type Image struct {
	// System is the index of the host whose BIOS it is for, or -1 for the BMC.
	System  int
	Version string
}

// Image returns the image that a request names, whether or not the BMC will take it.
func (s *Service) Image(r *Request) (image Image, named bool) {
	if r.resource == nil || r.resource != s.model.tasks.simpleUpdate && r.resource != s.model.tasks.upload {
		return Image{}, false
	}
	uri := r.imageURI()
	return s.model.imageOf(fileName(uri), document.Items[string](r.Body, "Targets")), uri != ""
}

func (r *Request) imageURI() string {
	if r.upload != nil {
		return r.upload.name
	}
	uri := document.Text(r.Body, "ImageURI")
	return uri[:min(len(uri), maxTextLength)]
}

var versionNumber = regexp.MustCompile(`\d+(\.\d+)+`)

// imageOf works out what an image is from its name, unless a target says so.
func (m *Model) imageOf(name string, targets []string) Image {
	image := Image{System: managerTarget, Version: versionNumber.FindString(name)}
	if image.Version == "" {
		image.Version = strings.TrimSuffix(name, path.Ext(name))
	}
	if strings.Contains(strings.ToLower(name), "bios") && len(m.systems) > 0 {
		image.System = 0
	}
	if len(targets) > 0 {
		if target, known := m.updateTargets[document.Key(targets[0])]; known {
			image.System = target
		}
	}
	return image
}

// fileName returns the last part of a URI's path, and never a part of its credentials or query.
func fileName(uri string) string {
	address := strings.TrimPrefix(uri, urlScheme.FindString(uri))
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		if !strings.Contains(address[:end], "/") && strings.Contains(address[end:], "@") {
			return "unnamed" // The mark may be part of a password.
		}
		address = address[:end]
	}
	name := path.Base(address)
	return name[strings.LastIndex(name, "@")+1:]
}

// imageDefect returns the failure that awaits the image of a request, or nothing.
func (c *call) imageDefect() machine.Failure {
	uri := c.imageURI()
	if parsed, err := url.Parse(uri); err == nil && strings.Contains(parsed.Path, "/private/") {
		inURI, _ := parsed.User.Password()
		username := cmp.Or(document.Text(c.Body, "Username"), parsed.User.Username())
		password := cmp.Or(document.Text(c.Body, "Password"), inURI)
		if login := c.model().profile.Update.ImageLogin; username != login.Username || password != login.Password {
			return machine.LoginRefused
		}
	}
	if strings.Contains(strings.ToLower(fileName(uri)), "corrupt") {
		return machine.BadImage
	}
	return ""
}
