package e2e

import (
	"errors"

	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/lab/kind"
)

func newKindRunner(options Options) (*Runner, error) {
	if options.Parallel > 1 {
		return nil, errors.New("the kind backend runs one scenario at a time, so it cannot run them in parallel")
	}
	crds, err := readCRDs(options.CRDDir)
	backend := &kind.Backend{
		Options: *options.Kind, Operator: options.Operator, OperatorArgs: options.OperatorArgs,
		CRDs: crds, GrantCRDs: options.CRDDir != "", Progress: options.Console,
	}
	if err := errors.Join(err, backend.Check()); err != nil {
		return nil, err
	}
	return &Runner{options: options, crds: crds, backends: newPool(1, func() lab.Backend { return backend })}, nil
}
