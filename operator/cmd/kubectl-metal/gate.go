package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/gate"
)

// The command works on typed objects, and the plugin's client has client-go's scheme.
func init() { utilruntime.Must(v1alpha1.AddToScheme(scheme.Scheme)) }

// gateFlags are the flags of the command. Those of gate.Options are bound to it directly.
type gateFlags struct {
	gate.Options
	selector      string
	ironic, hard  bool
	cloud         string
	rebootCommand string
}

func gateCommand(cluster connect) *cobra.Command {
	var g gateFlags
	command := &cobra.Command{
		Use:   "gate (HOST... | -l SELECTOR) (--ironic | --reboot-command LINE | --no-reboot)",
		Short: "Bring the firmware and BIOS settings of unmanaged hosts into force, through their owner",
		Long: `Bring the BMCVersion, BIOSVersion and BIOSSettings of UnmanagedServers into force: put each host in maintenance
at its owner, open its gate, reboot it if the operator asks for that, and give it back with the power that it had.
A host with nothing to change is left alone. After an interruption or a failure, run the same command again.

It exits 1 if a host failed or was not finished, and 2 if none could be begun.`,
		Example: `  kubectl metal gate -l rack=r1 --ironic --dry-run
  kubectl metal gate -l rack=r1 --ironic --os-cloud metal --max-in-progress 4
  kubectl metal gate legacy --reboot-command 'ssh "$1" sudo systemctl reboot'`,
		ValidArgsFunction: completeHosts(cluster),
		RunE: func(command *cobra.Command, args []string) error {
			if err := g.check(command, args); err != nil {
				return err
			}
			api, err := cluster()
			if err != nil {
				return err
			}
			return g.run(command, api, args)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&g.selector, "selector", "l", "", "Work on the UnmanagedServers with these labels, in the order of their names")
	flags.BoolVar(&g.ironic, "ironic", false, "The owner is the Ironic that clouds.yaml or the OS_* variables name")
	flags.StringVar(&g.cloud, "os-cloud", "", "The entry of clouds.yaml, in place of OS_CLOUD")
	flags.BoolVar(&g.RebootTenants, "reboot-tenants", false, "Also boot the nodes of Ironic that serve a tenant")
	flags.BoolVar(&g.hard, "hard", false, "Have Ironic cut the power, in place of a soft reboot, or of a tenant's soft shutdown")
	flags.StringVar(&g.rebootCommand, "reboot-command", "", "For another owner: a line for sh that reboots the host whose name is $1")
	flags.BoolVar(&g.NoReboot, "no-reboot", false, "Only stage the values, for a boot that someone else sees to")
	flags.IntVar(&g.MaxInProgress, "max-in-progress", 1, "How many hosts to work on at once")
	flags.BoolVar(&g.KeepGoing, "keep-going", false, "Begin further hosts after one has failed")
	flags.BoolVar(&g.DryRun, "dry-run", false, "Only say what would be done")
	flags.BoolVar(&g.TakeOver, "take-over", false, "Take hosts from another run that seems to be at work on them")
	flags.DurationVar(&g.NodeTimeout, "node-timeout", 30*time.Minute, "How long to wait for a node that is locked or busy")
	flags.DurationVar(&g.OperatorTimeout, "operator-timeout", 5*time.Minute, "How long to wait for the operator; an opening expires then")
	flags.DurationVar(&g.BootTimeout, "boot-timeout", 30*time.Minute, "How long a boot may take to bring the values into force")
	flags.DurationVar(&g.UpdateTimeout, "update-timeout", 3*time.Hour, "How long to wait for a firmware image to be installed")
	return command
}

func (g *gateFlags) check(command *cobra.Command, hosts []string) error {
	given := command.Flags().Changed
	switch {
	case len(hosts) > 0 && given("selector"):
		return errors.New("give the names of hosts or --selector, not both")
	case len(hosts) == 0 && strings.TrimSpace(g.selector) == "":
		return errors.New("give the names of UnmanagedServers, or a --selector that is not empty")
	case given("reboot-command") && strings.TrimSpace(g.rebootCommand) == "":
		return errors.New("--reboot-command is empty")
	case given("reboot-command") && (g.ironic || g.NoReboot):
		return errors.New("--reboot-command goes with neither --ironic nor --no-reboot")
	case !given("reboot-command") && !g.ironic && !g.NoReboot:
		return errors.New("say who reboots the hosts: --ironic, --reboot-command or --no-reboot")
	case g.NoReboot && g.RebootTenants:
		return errors.New("--no-reboot and --reboot-tenants contradict each other")
	case g.MaxInProgress < 1:
		return fmt.Errorf("--max-in-progress must be at least 1, not %d", g.MaxInProgress)
	}
	for _, name := range []string{"os-cloud", "reboot-tenants", "hard"} {
		if given(name) && !g.ironic {
			return fmt.Errorf("--%s needs --ironic", name)
		}
	}
	for _, name := range []string{"node-timeout", "operator-timeout", "boot-timeout", "update-timeout"} {
		if limit, _ := command.Flags().GetDuration(name); limit < time.Second || limit > 30*24*time.Hour {
			return fmt.Errorf("--%s must be from 1s to 720h, not %s", name, limit)
		}
	}
	return nil
}

func (g *gateFlags) run(command *cobra.Command, api client.Client, args []string) error {
	ctx := command.Context()
	hosts, err := g.chooseHosts(ctx, api, args)
	if err != nil {
		return err
	}
	if g.Self, err = gate.ThisProcess(); err != nil {
		return err
	}
	g.Owner, g.Progress = gate.RebootCommand(g.rebootCommand), command.ErrOrStderr()
	if g.ironic {
		ironic, err := gate.Connect(ctx, cmp.Or(g.cloud, os.Getenv("OS_CLOUD")))
		if err != nil {
			return err
		}
		g.Owner = &gate.Ironic{Client: ironic, Hard: g.hard}
	}
	outlastBrokenPipes()
	results, err := gate.Run(ctx, api, hosts, g.Options)
	if err != nil {
		return err
	}
	if err := gate.WriteTable(command.OutOrStdout(), results); err != nil {
		return err
	}
	if slices.ContainsFunc(results, func(r gate.Result) bool { return !r.Outcome.Succeeded() }) {
		return errFindings
	}
	return nil
}

// chooseHosts returns each host once. A name that is mistyped stops the run before any host is begun.
func (g *gateFlags) chooseHosts(ctx context.Context, api client.Client, args []string) (hosts []string, err error) {
	selector, err := labels.Parse(g.selector)
	if err != nil {
		return nil, fmt.Errorf("--selector: %w", err)
	}
	var list v1alpha1.UnmanagedServerList
	if err := api.List(ctx, &list, client.MatchingLabelsSelector{Selector: selector}); err != nil {
		return nil, fmt.Errorf("listing UnmanagedServers: %w", err)
	}
	var found []string
	for _, host := range list.Items {
		found = append(found, host.Name)
	}
	if len(args) == 0 {
		if slices.Sort(found); len(found) == 0 {
			return nil, fmt.Errorf("no UnmanagedServer matches %q", g.selector)
		}
		return found, nil
	}
	for _, name := range args {
		// As `kubectl get -o name` prints it.
		if kind, rest, hasKind := strings.Cut(name, "/"); hasKind && movableKind(kind) == "UnmanagedServer" {
			name = rest
		}
		if !slices.Contains(found, name) {
			return nil, fmt.Errorf("there is no UnmanagedServer %q", name)
		}
		if !slices.Contains(hosts, name) {
			hosts = append(hosts, name)
		}
	}
	return hosts, nil
}

// completeHosts offers the UnmanagedServers that are not named yet.
func completeHosts(cluster connect) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, _ string) (offered []string, _ cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(command.Context(), completionTimeout)
		defer cancel()
		var list v1alpha1.UnmanagedServerList
		if api, err := cluster(); err == nil {
			_ = api.List(ctx, &list) // a shell cannot show an error
		}
		for _, host := range list.Items {
			if !slices.Contains(args, host.Name) {
				offered = append(offered, host.Name)
			}
		}
		return offered, cobra.ShellCompDirectiveNoFileComp
	}
}
