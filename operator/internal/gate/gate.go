// Package gate plays the owner's side of the hand-shake for unmanaged hosts: it holds a host at its owner,
// opens its gate, boots it if the operator asks for that, and gives it back as it was.
package gate

import (
	"context"
	"io"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Options configure a run.
type Options struct {
	Owner Owner
	Self  Process
	// MaxInProgress is how many hosts are worked on at once.
	MaxInProgress int
	// KeepGoing begins further hosts after one has failed.
	KeepGoing bool
	// DryRun only reads.
	DryRun bool
	// RebootTenants allows the boot of a node that serves a tenant.
	RebootTenants bool
	// NoReboot stages values, and leaves the boot to someone else.
	NoReboot bool
	// TakeOver takes a host from a run that may be alive.
	TakeOver bool
	// NodeTimeout bounds each wait for the owner, OperatorTimeout each for the operator, and so the life of
	// an opening, and BootTimeout each boot, from the request until the values are in force.
	NodeTimeout, OperatorTimeout, BootTimeout time.Duration
	// UpdateTimeout bounds each wait for a firmware image to be installed.
	UpdateTimeout time.Duration
	// Progress gets a line for each step.
	Progress io.Writer
}

// Run works on the hosts in their order, and returns a result for each. After a failure, or once ctx has ended,
// it begins no further host. An error means that none was begun.
func Run(ctx context.Context, api client.Client, hosts []string, options Options) ([]Result, error) {
	cluster, err := takeSurvey(ctx, api)
	if err != nil {
		return nil, err
	}
	return newSchedule(api, cluster, hosts, options).run(ctx), nil
}
