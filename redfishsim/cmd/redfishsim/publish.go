package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"

	"github.com/bmclab-dev/bmclab/redfishsim"
)

type inventoryEntry struct {
	Name     string `json:"name"`
	URL      string `json:"url"`
	Username string `json:"username"`
	Password string `json:"password"`
}

// publish writes the files that clients need. The inventory comes last, since
// scripts wait for it.
func (o *serveOptions) publish(fleet *redfishsim.Fleet) error {
	if o.certOut != "" {
		if err := writeWhole(o.certOut, fleet.CertificatePEM(), 0o644); err != nil {
			return fmt.Errorf("--cert-out: %w", err)
		}
	}
	if o.inventory == "" {
		return nil
	}
	var entries []inventoryEntry
	for _, b := range fleet.BMCs() {
		entries = append(entries, inventoryEntry{b.Name(), b.URL(), b.Username(), b.Password()})
	}
	text, err := json.MarshalIndent(entries, "", "  ")
	if err == nil {
		err = writeWhole(o.inventory, append(text, '\n'), 0o600)
	}
	if err != nil {
		return fmt.Errorf("--inventory: %w", err)
	}
	return nil
}

// writeWhole makes a file appear complete or not at all. A device or pipe, such
// as /dev/stdout, is written to rather than replaced.
func writeWhole(name string, content []byte, mode os.FileMode) error {
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(name, content, mode)
	}
	draft, err := os.CreateTemp(filepath.Dir(name), "."+filepath.Base(name))
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Chmod(mode), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), name)
}

func announce(out io.Writer, fleet *redfishsim.Fleet, api net.Listener) {
	const mostListed = 10
	bmcs := fleet.BMCs()
	table := newTable(out)
	for _, b := range bmcs[:min(len(bmcs), mostListed)] {
		table.row(b.Name(), b.URL()+"/redfish/v1/")
	}
	table.flush()
	if len(bmcs) > mostListed {
		last := bmcs[len(bmcs)-1]
		fmt.Fprintf(out, "... and %d more, up to %s at %s\n", len(bmcs)-mostListed, last.Name(), last.URL())
	}
	if api != nil {
		fmt.Fprintf(out, "Control API: http://%s (described at /openapi.yaml)\n", api.Addr())
	}
	fmt.Fprintf(out, "Serving %s. Press Ctrl-C to stop.\n", plural(len(bmcs), "BMC"))
}
