package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/bmclab-dev/bmclab/redfishsim"
)

// unpackedSpecs writes a plan's captures into a folder, and returns its specs with their paths there.
func unpackedSpecs(plan FleetPlan, dir string) ([]redfishsim.Spec, error) {
	specs, paths := slices.Clone(plan.Specs), map[string]string{}
	for name, archive := range plan.Captures {
		paths[name] = filepath.Join(dir, strconv.Itoa(len(paths))+".tar.gz")
		if err := os.WriteFile(paths[name], archive, 0o600); err != nil {
			return nil, err
		}
	}
	for i, spec := range specs {
		if path, sent := paths[spec.Mockup]; sent {
			specs[i].Mockup = path
		}
	}
	return specs, nil
}
