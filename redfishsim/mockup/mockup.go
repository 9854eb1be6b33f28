// Package mockup reads captures of real machines, in the layout of DMTF's
// mockups: a folder for each resource, with its body in index.json.
package mockup

import (
	"maps"
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/rawjson"
)

// Limits on a capture, once unpacked.
const (
	MaxFiles = capture.MaxFiles
	MaxBytes = capture.MaxBytes
)

// Capture is the resources of one machine.
type Capture struct {
	// Tree has the JSON objects that are not errors, each with its URI as @odata.id.
	Tree document.Tree
	// Skipped says why .json files were left out of Tree.
	Skipped []error
}

// Load reads a folder or a .tar.gz. The service root may be at its top or in
// any folder below, such as redfish/v1. Nothing is written to disk.
//
// It decodes four million JSON values, smallest resource first. Objects and
// arrays beyond that are of type [encoding/json.RawMessage].
func Load(name string) (*Capture, error) {
	captured, err := capture.Read(name)
	if err != nil {
		return nil, err
	}
	left := capture.MaxLiveValues
	overLimit := func(_ string, value []byte) bool {
		values, _ := rawjson.Measure(value)
		if values > left {
			return true
		}
		left -= values
		return false
	}
	replies := slices.SortedFunc(maps.Values(captured.Replies), func(a, b *capture.Reply) int {
		return len(a.Body) - len(b.Body)
	})
	c := &Capture{Tree: document.Tree{}, Skipped: captured.Malformed}
	for _, reply := range replies {
		if reply.IsResource() {
			c.Tree.Put(reply.DecodeExcept(overLimit))
		}
	}
	return c, nil
}

// Complete takes from donor each service that clients rely on and that the
// capture lacks, as many do for sessions. It adds missing settings objects too.
func (c *Capture) Complete(donor document.Tree) {
	tree := capture.NewTree(c.Tree)
	for _, key := range slices.Sorted(maps.Keys(c.Tree)) {
		tree.AddSettingsObject(c.Tree[key])
	}
	for _, service := range []capture.Service{capture.Sessions, capture.Accounts, capture.Events, capture.Tasks} {
		tree.AddService(service, donor)
	}
}
