package main

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/e2e/lab/kind"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

const (
	localBackend = "local"
	kindBackend  = "kind"
)

// backendFlags say where a lab runs.
type backendFlags struct{ name, nodeImage, subnet string }

func (b *backendFlags) bindFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&b.name, "backend", localBackend, "where the lab runs: local or kind")
	flags.StringVar(&b.nodeImage, "node-image", "", "for kind: a node image that the engine has (default: kind's published one)")
	flags.StringVar(&b.subnet, "subnet", "", fmt.Sprintf("for kind: the IPv4 /18 of the lab's networks (default %s)", kind.DefaultSubnet))
}

func checkBackend(name string) error {
	if name != localBackend && name != kindBackend {
		return fmt.Errorf("--backend %q: choose local or kind", name)
	}
	return nil
}

// kindOptions returns nil for the local backend.
func (b *backendFlags) kindOptions(scenarios ...*scenario.Scenario) (_ *kind.Options, err error) {
	if b.name != kindBackend {
		if b.nodeImage+b.subnet != "" {
			return nil, errors.New("--node-image and --subnet need --backend kind")
		}
		return nil, checkBackend(b.name)
	}
	options := &kind.Options{NodeImage: b.nodeImage, Workers: kind.WorkersFor(scenarios...)}
	if b.subnet != "" {
		if options.Subnet, err = netip.ParsePrefix(b.subnet); err != nil {
			return nil, fmt.Errorf("--subnet: %q is not a network such as %s", b.subnet, kind.DefaultSubnet)
		}
	}
	return options, nil
}

// announceCleanUp answers the first Ctrl-C. Removing a cluster takes a while, and silence would invite a second.
func (b *backendFlags) announceCleanUp(interruption context.Context) {
	if b.name == kindBackend && !isDetached() {
		context.AfterFunc(interruption, func() {
			fmt.Fprintln(os.Stderr, "Removing the lab. If you interrupt that too, finish it with 'bmclab down'.")
		})
	}
}

// args returns the flags that choose the same backend again.
func (b *backendFlags) args() []string {
	var args []string
	if b.name == kindBackend {
		args = append(args, "--backend", b.name)
	}
	if b.nodeImage != "" {
		args = append(args, "--node-image", b.nodeImage)
	}
	if b.subnet != "" {
		args = append(args, "--subnet", b.subnet)
	}
	return args
}
