package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/control"
)

const controlVariable = "REDFISHSIM_CONTROL"

// remote makes the commands that call a running fleet's control API.
type remote struct {
	address string
	json    bool
}

func (r *remote) bind(flags *pflag.FlagSet) {
	flags.StringVar(&r.address, "control", cmp.Or(os.Getenv(controlVariable), defaultControl),
		"`address` of the control API, or $"+controlVariable+"; its token is $"+tokenVariable)
}

func (r *remote) bindJSON(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&r.json, "json", false, "print JSON")
	return cmd
}

func (r *remote) client() *control.Client {
	client := &control.Client{URL: strings.TrimSuffix(r.address, "/"), Token: os.Getenv(tokenVariable)}
	if !strings.Contains(client.URL, "://") {
		client.URL = "http://" + client.URL
	}
	return client
}

type remoteFunc func(cmd *cobra.Command, client *control.Client, args []string) error

func (r *remote) command(use, short string, args cobra.PositionalArgs, run remoteFunc) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
		err := run(cmd, r.client(), args)
		refusal, refused := errors.AsType[*control.Error](err)
		_, misused := errors.AsType[usageError](err)
		switch {
		case misused, refused && refusal.Status == http.StatusBadRequest:
			return err
		case errors.Is(err, syscall.ECONNREFUSED):
			return failed(fmt.Errorf("no fleet is listening at %s: start one with 'redfishsim serve', or name it with --control", r.address))
		}
		return failed(err)
	}}
}

// usageError is a mistake in the arguments of a remote command.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func (r *remote) printBMCs(cmd *cobra.Command, bmcs []control.BMC, err error) error {
	if err != nil {
		return err
	}
	if r.json {
		return printJSON(cmd.OutOrStdout(), bmcs)
	}
	table := newTable(cmd.OutOrStdout(), "NAME", "URL", "PROFILE", "POWER", "QUIRKS")
	for _, b := range bmcs {
		table.row(b.Name, b.URL, cmp.Or(b.Mockup, b.Profile), strings.Trim(fmt.Sprint(b.Power), "[]"), cmp.Or(strings.Join(b.Quirks, ","), "-"))
	}
	table.flush()
	return nil
}

func (r *remote) listCommand() *cobra.Command {
	return r.bindJSON(r.command("list", "List the BMCs", cobra.NoArgs, func(cmd *cobra.Command, client *control.Client, _ []string) error {
		bmcs, err := client.BMCs(cmd.Context())
		return r.printBMCs(cmd, bmcs, err)
	}))
}

func (r *remote) addCommand() *cobra.Command {
	var entry redfishsim.Entry
	var count int
	cmd := r.command("add NAME", "Start more BMCs", cobra.ExactArgs(1), func(cmd *cobra.Command, client *control.Client, args []string) error {
		if entry.Spec.Name = args[0]; cmd.Flags().Changed("count") {
			entry.Count = &count
		}
		bmcs, err := client.Add(cmd.Context(), entry)
		return r.printBMCs(cmd, bmcs, err)
	})
	cmd.Example = "  redfishsim add rack --count 10 --profile hpe"
	bindSpec(cmd.Flags(), &entry.Spec)
	cmd.Flags().IntVar(&count, "count", 0, "number of BMCs, called NAME-0, NAME-1 and so on")
	cmd.Flags().StringVar(&entry.Spec.Addr, "listen", "", "`address` of the first (default: a free port)")
	return r.bindJSON(cmd)
}

func (r *remote) removeCommand() *cobra.Command {
	return r.command("remove BMC", "Stop a BMC", cobra.ExactArgs(1), func(cmd *cobra.Command, client *control.Client, args []string) error {
		return client.Remove(cmd.Context(), args[0])
	})
}

func (r *remote) stateCommand() *cobra.Command {
	return r.command("state BMC", "Print a BMC's state as JSON", cobra.ExactArgs(1), func(cmd *cobra.Command, client *control.Client, args []string) error {
		state, err := client.State(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		return printJSON(cmd.OutOrStdout(), state)
	})
}

func (r *remote) hostCommand() *cobra.Command {
	var system int
	var settings []string
	cmd := r.command("host BMC [powerOn|powerOff|reboot]", "Change a host's power or BIOS behind the clients' backs", cobra.RangeArgs(1, 2),
		func(cmd *cobra.Command, client *control.Client, args []string) error {
			change := control.HostChange{BIOS: map[string]string{}}
			if len(args) > 1 {
				change.Do = control.HostAction(args[1])
			}
			for _, setting := range settings {
				name, value, ok := strings.Cut(setting, "=")
				if !ok {
					return usageError{fmt.Errorf("--bios %s: write it as NAME=VALUE", setting)}
				}
				change.BIOS[name] = value
			}
			_, err := client.ChangeHost(cmd.Context(), args[0], system, change)
			return err
		})
	cmd.Example = "  redfishsim host bmc-0 reboot\n  redfishsim host bmc-0 --bios ProcTurboMode=Disabled"
	cmd.Flags().IntVar(&system, "system", 0, "`index` of the host")
	cmd.Flags().StringArrayVar(&settings, "bios", nil, "attribute to set at once, as `NAME=VALUE`")
	return cmd
}

func (r *remote) restartCommand() *cobra.Command {
	return r.command("restart BMC", "Restart the BMC itself, as over SSH", cobra.ExactArgs(1), func(cmd *cobra.Command, client *control.Client, args []string) error {
		return client.Restart(cmd.Context(), args[0])
	})
}

func (r *remote) hardwareCommand() *cobra.Command {
	var change control.HardwareChange
	var passwordFile string
	const use = "hardware BMC [restart|unplug|plug|replaceBoard|replace|holdUpdates|releaseUpdates|failUpdate]"
	cmd := r.command(use, "Unplug or replace a machine, change its password, or hold its updates", cobra.RangeArgs(1, 2),
		func(cmd *cobra.Command, client *control.Client, args []string) error {
			if len(args) > 1 {
				change.Do = control.HardwareAction(args[1])
			}
			if passwordFile != "" {
				text, err := os.ReadFile(passwordFile)
				if err != nil {
					return usageError{fmt.Errorf("--password-file: %w", err)}
				}
				change.Password = strings.TrimRight(string(text), "\r\n")
			}
			_, err := client.ChangeHardware(cmd.Context(), args[0], change)
			return err
		})
	cmd.Example = "  redfishsim hardware bmc-0 unplug\n  echo other-one | redfishsim hardware bmc-0 --password-file /dev/stdin"
	cmd.Flags().IntVar(&change.System, "system", 0, "`index` of the host whose board is replaced")
	cmd.Flags().StringVar(&passwordFile, "password-file", "", "`file` that holds a new password")
	cmd.Flags().StringVar(&change.User, "user", "", "`name` of the account that gets it (default: the first administrator)")
	return cmd
}

func (r *remote) resetCommand() *cobra.Command {
	return r.command("reset", "Clear the faults and the journal, and put every BMC back as it started", cobra.NoArgs,
		func(cmd *cobra.Command, client *control.Client, _ []string) error { return client.Reset(cmd.Context()) })
}
