// Package mockup reads captures of real machines, in the layout of DMTF's
// mockups: a folder for each resource, with its body in index.json.
package mockup

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

const indexFile = "index.json"

// Capture is the resources of one machine.
type Capture struct {
	Tree document.Tree
	// Skipped says why files were left out. Links to them are dead.
	Skipped []error
}

// Load reads a folder or a .tar.gz. The service root may be at its top or in
// any folder below, such as redfish/v1. Nothing is written to disk.
func Load(name string) (*Capture, error) {
	files, err := readFiles(name)
	if err != nil {
		return nil, fmt.Errorf("mockup %s: %w", name, err)
	}
	capture := &Capture{Tree: document.Tree{}}
	objects := map[string]document.Object{}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if object, err := decode(files[file]); err != nil {
			capture.Skipped = append(capture.Skipped, fmt.Errorf("%s: %w", file, err))
		} else {
			objects[file] = object
		}
	}
	root, err := findRoot(objects)
	if err != nil {
		return nil, errors.Join(append([]error{fmt.Errorf("mockup %s: %w", name, err)}, capture.Skipped[:min(len(capture.Skipped), 5)]...)...)
	}
	for _, file := range slices.Sorted(maps.Keys(objects)) {
		if relative, inside := strings.CutPrefix(file, root); inside {
			capture.add(relative, objects[file])
		}
	}
	return capture, nil
}

func decode(data []byte) (document.Object, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	return document.Decode(bytes.TrimRight(text, "\x00"))
}

// findRoot returns the folder of the service root, with a final slash unless it is the top.
func findRoot(objects map[string]document.Object) (string, error) {
	var roots []string
	for file, object := range objects {
		folder, name := path.Split(file)
		if name == indexFile && (document.Type(object) == "ServiceRoot" || document.Key(document.URI(object)) == document.Root) {
			roots = append(roots, folder)
		}
	}
	if len(roots) == 0 {
		return "", errors.New("no index.json in it is a Redfish service root")
	}
	slices.SortFunc(roots, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	for _, other := range roots[1:] {
		if !strings.HasPrefix(strings.ToLower(other), strings.ToLower(roots[0])) {
			return "", fmt.Errorf("it holds several captures, such as %s and %s: name one of them", roots[0], other)
		}
	}
	return roots[0], nil
}

// add files a resource under the URI that its place in the capture gives it.
func (c *Capture) add(file string, object document.Object) {
	uri := document.Child(document.Root, file)
	if path.Base(file) == indexFile {
		uri = path.Dir(uri)
	}
	if c.Tree.At(uri) != nil {
		return // The same resource again, captured through a link in another case.
	}
	if document.Key(document.URI(object)) != document.Key(uri) {
		object["@odata.id"] = uri
	}
	c.Tree.Put(object)
}

// Complete takes from donor each service that clients rely on and that the
// capture lacks, as many do for sessions. It adds missing settings objects too.
func (c *Capture) Complete(donor document.Tree) {
	c.addSettingsObjects()
	root := c.Tree.At(document.Root)
	for link, collection := range map[string]string{
		"SessionService": "Sessions", "AccountService": "Accounts", "EventService": "Subscriptions", "Tasks": "Tasks",
	} {
		donated := donor.Follow(donor.At(document.Root), link)
		if donated == nil || c.Tree.Follow(c.Tree.Follow(root, link), collection) != nil {
			continue
		}
		for key, resource := range donor {
			if strings.HasPrefix(key+"/", document.Key(document.URI(donated))+"/") && c.Tree[key] == nil {
				c.Tree[key] = resource
			}
		}
		root[link] = document.Link(document.URI(donated))
		c.Tree.Follow(root, link)[collection] = donated[collection]
	}
}

// addSettingsObjects revives the dead links through which attributes are
// written, since a client that sees such a link writes nowhere else.
func (c *Capture) addSettingsObjects() {
	for _, key := range slices.Sorted(maps.Keys(c.Tree)) {
		owner := c.Tree[key]
		uri := document.Target(owner, "@Redfish.Settings", "SettingsObject")
		if owner["Attributes"] == nil || !strings.HasPrefix(document.Key(uri), document.Root+"/") || c.Tree.At(uri) != nil {
			continue
		}
		settings := document.Object{"@odata.id": uri, "Id": path.Base(uri), "Name": "Pending settings", "Attributes": document.Object{}}
		if odataType := document.Text(owner, "@odata.type"); odataType != "" {
			settings["@odata.type"] = odataType
		}
		c.Tree.Put(settings)
	}
}
