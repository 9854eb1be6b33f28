// Package gate plays the owner's side of the hand-shake for unmanaged hosts: it holds a host at its owner,
// opens its gate, boots it if the operator asks for that, and gives it back as it was.
package gate

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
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
	// Progress gets a line for each step.
	Progress io.Writer
}

// Run works on the hosts in their order, and returns a result for each. After a failure, or once ctx has ended,
// it begins no further host. An error means that none was begun.
func Run(ctx context.Context, api client.Client, hosts []string, options Options) ([]Result, error) {
	settingsOf, err := settingsByHost(ctx, api)
	if err != nil {
		return nil, err
	}
	var (
		printing sync.Mutex
		failed   atomic.Bool
		workers  errgroup.Group
	)
	workers.SetLimit(options.MaxInProgress)
	results := make([]Result, len(hosts))
	for i, name := range hosts {
		say := func(text string) {
			printing.Lock()
			defer printing.Unlock()
			fmt.Fprintln(options.Progress, time.Now().Format(time.TimeOnly), plaintext.Line(name+": "+text))
		}
		workers.Go(func() error {
			results[i] = Result{Host: name, Outcome: NotStarted}
			if ctx.Err() == nil && (!failed.Load() || options.KeepGoing || options.DryRun) {
				w := &work{Options: options, say: say, failed: func() { failed.Store(true) }}
				w.objects = objects{api: api, name: name, settingsNames: settingsOf[name], self: options.Self}
				results[i] = w.run(ctx)
			}
			return nil
		})
	}
	return results, workers.Wait()
}

func settingsByHost(ctx context.Context, api client.Client) (map[string][]string, error) {
	var all v1alpha1.BIOSSettingsList
	if err := api.List(ctx, &all); err != nil {
		return nil, fmt.Errorf("listing BIOSSettings: %w", err)
	}
	names := map[string][]string{}
	for _, settings := range all.Items {
		if host := settings.Spec.UnmanagedServerRef; host != nil && settings.DeletionTimestamp == nil {
			names[host.Name] = append(names[host.Name], settings.Name)
		}
	}
	return names, nil
}
