package e2e

import (
	"errors"
	"fmt"

	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/lab/kind"
)

func newKindRunner(options Options, profile *operatorprofile.Profile) (*Runner, error) {
	if options.Parallel > 1 {
		return nil, errors.New("the kind backend runs one scenario at a time, so it cannot run them in parallel")
	}
	if len(profile.Files) > 0 {
		return nil, fmt.Errorf("the operator profile %s has files, which only the local backend provides", profile.Name)
	}
	crds, err := readCRDs(options.CRDDir)
	backend := &kind.Backend{
		Options: *options.Kind, Operator: options.Operator, OperatorArgs: options.OperatorArgs,
		CRDs: crds, GrantCRDs: options.CRDDir != "", Progress: options.Console,
	}
	if err := errors.Join(err, backend.Check()); err != nil {
		return nil, err
	}
	return &Runner{options: options, crds: crds, profile: profile, backends: newPool(1, func() lab.Backend { return backend })}, nil
}
