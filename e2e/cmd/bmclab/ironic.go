package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/internal/ironic"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

// endpointVariable has the address of a lab's Ironic, under the name that OpenStack's clients know.
const endpointVariable = "OS_ENDPOINT"

func newIronicCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "ironic",
		Short: "Run and drive OpenStack Ironic, as an actor of a scenario",
		Long: `Run and drive Debian's OpenStack Ironic, as an actor of a scenario that requires ironic.
Each command takes Ironic's address from OS_ENDPOINT, which the lab sets, and which must be on 127.0.0.1.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newIronicServeCommand(), newIronicEnrollCommand(), newIronicCallCommand(), newIronicExpectCommand())
	return command
}

// ironicPort refuses any address but a lab's, since a user's own variable may name a real Ironic.
func ironicPort() (int, error) {
	text, isHTTP := strings.CutPrefix(os.Getenv(endpointVariable), "http://")
	address, err := netip.ParseAddrPort(text)
	if !isHTTP || err != nil || address.Addr().String() != "127.0.0.1" || address.Port() == 0 {
		return 0, fmt.Errorf("%s must be http://127.0.0.1:PORT; in a scenario, `requires: [ironic]` sets it", endpointVariable)
	}
	return int(address.Port()), nil
}

// withIronic waits until Ironic is ready, and then acts. What fails from there on is no error of usage.
func withIronic(ctx context.Context, act func(*ironic.Client) error) error {
	port, err := ironicPort()
	if err != nil {
		return err
	}
	client := &ironic.Client{URL: fmt.Sprintf("http://127.0.0.1:%d", port)}
	if err = client.AwaitReady(ctx); err == nil {
		err = act(client)
	}
	if err != nil {
		return exitError{exitFailed, err}
	}
	return nil
}

func newIronicServeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run a standalone Ironic with no nodes, until it is interrupted",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			port, err := ironicPort()
			if err != nil {
				return err
			}
			ctx := command.Context()
			server, err := ironic.Launch(ctx, port, command.ErrOrStderr())
			if err == nil {
				fmt.Fprintln(command.OutOrStdout(), "Ironic is ready at", server.URL)
				select {
				case <-ctx.Done():
				case <-server.Exited():
					err = errors.New("the Ironic process has exited")
				}
				err = errors.Join(err, server.Close())
			}
			if err != nil && ctx.Err() == nil {
				return exitError{exitInconclusive, err}
			}
			return nil
		},
	}
}

func newIronicEnrollCommand() *cobra.Command {
	machine, state := ironic.Machine{ForCleaning: true}, ""
	// The verbs lead from manageable to each state. Adoption makes a node active without a boot.
	verbs := map[string]string{"manageable": "", "available": "provide", "active": "adopt"}
	command := &cobra.Command{
		Use:   "enroll NAME URL USERNAME PASSWORD",
		Short: "Create a node for a simulated BMC, and leave its host's power as it is",
		Args:  cobra.ExactArgs(4),
		RunE: func(command *cobra.Command, args []string) error {
			verb, known := verbs[state]
			if !known {
				return fmt.Errorf("--state must be manageable, available or active, not %q", state)
			}
			machine.Name, machine.URL, machine.Username, machine.Password = args[0], args[1], args[2], args[3]
			ctx := command.Context()
			return withIronic(ctx, func(client *ironic.Client) error {
				_, err := client.EnrollTrusting(ctx, machine, os.Getenv("BMC_CA_FILE"))
				if err == nil && verb != "" {
					_, err = client.Change(ctx, machine.Name, "provision", map[string]string{"target": verb}, ironic.Node.Idle)
				}
				return err
			})
		},
	}
	command.Flags().StringVar(&state, "state", "available", "The node's state: manageable, available or active")
	command.Flags().StringVar(&machine.System, "system", "", "The URI of the host, on a BMC that has several")
	return command
}

func newIronicCallCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "call METHOD PATH [JSON]",
		Short:   "Send a request to Ironic's API, again while its node is locked",
		Example: `  bmclab ironic call PUT /v1/nodes/node/maintenance '{"reason": "new disk"}'`,
		Args:    cobra.RangeArgs(2, 3),
		RunE: func(command *cobra.Command, args []string) error {
			if !strings.HasPrefix(args[1], "/") {
				return fmt.Errorf("the path %q must begin with a slash", args[1])
			}
			var body any
			if len(args) == 3 {
				if err := json.Unmarshal([]byte(args[2]), &body); err != nil {
					return fmt.Errorf("the body is no JSON: %w", err)
				}
			}
			return withIronic(command.Context(), func(client *ironic.Client) error {
				var reply any
				if err := client.Do(command.Context(), args[0], args[1], body, &reply); err != nil || reply == nil {
					return err
				}
				return plaintext.WriteJSON(command.OutOrStdout(), reply, "")
			})
		},
	}
}

func newIronicExpectCommand() *cobra.Command {
	var within time.Duration
	command := &cobra.Command{
		Use:     "expect NAME FIELD=VALUE...",
		Short:   "Wait until a node's fields have these values; an empty one stands for null",
		Example: `  bmclab ironic expect node maintenance=false "power_state=power off" last_error=`,
		Args:    cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			want := map[string]string{}
			for _, arg := range args[1:] {
				field, value, found := strings.Cut(arg, "=")
				if !found {
					return fmt.Errorf("%q must be FIELD=VALUE", arg)
				}
				want[field] = value
			}
			return withIronic(command.Context(), func(client *ironic.Client) error {
				ctx, cancel := context.WithTimeout(command.Context(), within)
				defer cancel()
				return client.AwaitFields(ctx, args[0], want)
			})
		},
	}
	command.Flags().DurationVar(&within, "within", 25*time.Second, "How long to wait")
	return command
}
