// Package capture holds what a real BMC replied, read from a folder or an
// archive in the layout of DMTF's mockups. Replies are kept as text, and decoded
// only where the simulator has to understand them.
package capture

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// The files that hold a folder's own reply.
const (
	IndexFile = "index.json"
	// ErrorFile has the status on its first line, then headers, an empty line and the body.
	ErrorFile = "error.txt"
	// customFile is libredfish's {"status": 403, "body": "..."}.
	customFile = "custom.json"
)

// Capture is the replies of one BMC. It is never changed once read.
type Capture struct {
	// Replies is by [document.Key]. The key of a later page ends in its query.
	Replies map[string]*Reply
	// Shadowed are the files that lost to another for the same URI, and differ from it.
	Shadowed []*Reply
	// Malformed says which .json files hold no JSON object.
	Malformed []error
	// Short is set if the service root's folder is not redfish/v1. Files from
	// outside the root are then mixed with those from inside.
	Short bool
}

// Read reads a folder or a .tar.gz. The service root may be at any depth.
func Read(name string) (*Capture, error) {
	files, err := readFiles(name)
	if err != nil {
		return nil, fmt.Errorf("mockup %s: %w", name, err)
	}
	c := &Capture{Replies: map[string]*Reply{}}
	var replies []*Reply
	for _, file := range slices.Sorted(maps.Keys(files)) {
		reply, err := newReply(file, files[file])
		if err != nil {
			c.Malformed = append(c.Malformed, fmt.Errorf("%s: %w", file, err))
		}
		delete(files, file) // The reply has a compact copy.
		replies = append(replies, reply)
	}
	root, err := findRoot(replies)
	if err != nil {
		problems := c.Malformed[:min(len(c.Malformed), 5)]
		return nil, errors.Join(fmt.Errorf("mockup %s: %w", name, err), errors.Join(problems...))
	}
	top, prefix := root, document.Root
	if c.Short = !strings.HasSuffix(strings.ToLower("/"+root), document.Root+"/"); !c.Short {
		top, prefix = root[:len(root)-len(document.Root)], ""
	}
	for _, reply := range replies {
		if relative, inside := strings.CutPrefix(reply.File, top); inside {
			c.add(reply, prefix+"/"+relative)
		}
	}
	return c, nil
}

// findRoot returns the folder of the service root, with a final slash unless it is the top.
func findRoot(replies []*Reply) (string, error) {
	var roots []string
	for _, reply := range replies {
		folder, name := path.Split(reply.File)
		isRoot := document.Type(reply.stub()) == "ServiceRoot" || document.Key(reply.ID) == document.Root
		if name == IndexFile && reply.IsResource() && isRoot {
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

// add files a reply under the URI that its place gives it.
func (c *Capture) add(reply *Reply, place string) {
	if reply.URI = place; reply.rank != ownName {
		reply.URI = path.Dir(place)
	}
	key := document.Key(reply.URI)
	if document.Key(reply.ID) == key && reply.ID != "" {
		reply.URI = reply.ID
	}
	rival := c.Replies[key]
	if rival == nil || reply.outranks(rival) {
		c.Replies[key], reply, rival = reply, rival, reply
	}
	if reply != nil && !bytes.Equal(reply.Body, rival.Body) {
		c.Shadowed = append(c.Shadowed, reply)
	}
}

// rank orders the files that can stand for one URI.
type rank int

const (
	ownName rank = iota
	errorText
	otherIndex
	jsonIndex
	custom
)

// outranks prefers success between equals: a BMC that minds case refuses one spelling of a link.
func (r *Reply) outranks(other *Reply) bool {
	return r.rank > other.rank || r.rank == other.rank && r.Status == http.StatusOK && other.Status != http.StatusOK
}
