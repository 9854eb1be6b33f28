package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/control"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

const (
	defaultControl = "127.0.0.1:7999"
	// tokenVariable holds the control API's token. A flag would show it in ps.
	tokenVariable = "REDFISHSIM_TOKEN"
)

type serveOptions struct {
	fleet     redfishsim.Options
	spec      redfishsim.Spec
	count     int
	fleetFile string

	listen, control   string
	inventory         string
	certFile, keyFile string
	certOut           string
	eventNetworks     []string
}

func newServeCommand() *cobra.Command {
	o := &serveOptions{spec: redfishsim.Spec{Name: "bmc"}}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve BMCs until interrupted",
		Example: `  redfishsim serve --count 100 --profile dell --inventory bmcs.json
  redfishsim serve --mockup capture.tar.gz --count 3
  redfishsim serve --fleet fleet.yaml --time-scale 0.1`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(cmd) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&o.count, "count", 1, "number of BMCs, called bmc-0, bmc-1 and so on")
	bindSpec(flags, &o.spec)
	flags.StringVar(&o.fleetFile, "fleet", "", "YAML `file` of BMCs and faults, in place of the flags above")
	flags.StringVar(&o.listen, "listen", "127.0.0.1:8000", "`address` of the first BMC; the others follow on consecutive ports, or on free ones after port 0")
	flags.StringVar(&o.control, "control", defaultControl, "`address` of the control API, or off; beyond loopback it needs $"+tokenVariable)
	flags.StringVar(&o.spec.Username, "username", redfishsim.DefaultUsername, "name of each BMC's administrator")
	flags.StringVar(&o.spec.Password, "password", redfishsim.DefaultPassword, "password of each BMC's administrator")
	flags.StringVar(&o.inventory, "inventory", "", "`file` to write once every BMC answers: [{name, url, username, password}]")
	flags.BoolVar(&o.fleet.PlainHTTP, "http", false, "speak plain HTTP instead of HTTPS")
	flags.StringVar(&o.certOut, "cert-out", "", "`file` to write the certificate to, for clients to trust")
	flags.StringSliceVar(&o.fleet.Hosts, "cert-host", nil, "further `name` or IP address for the generated certificate")
	flags.StringVar(&o.certFile, "cert", "", "PEM `file` of a certificate to serve in place of a generated one")
	flags.StringVar(&o.keyFile, "key", "", "PEM `file` of its key")
	flags.Float64Var(&o.fleet.TimeScale, "time-scale", 0, "how long transitions take: 0 is instant, 1 lifelike")
	flags.Int64Var(&o.fleet.Seed, "seed", 0, "seed of identities and of faults that have a probability")
	flags.IntVar(&o.fleet.JournalLimit, "journal-limit", journal.DefaultLimit, "journal entries to keep; negative keeps all")
	flags.StringSliceVar(&o.eventNetworks, "allow-events", nil, "`network` to which events may be delivered beside loopback, such as 192.0.2.0/24")
	for _, flag := range []string{"count", "profile", "mockup", "add", "systems", "power", "quirk"} {
		cmd.MarkFlagsMutuallyExclusive("fleet", flag)
	}
	for _, flag := range []string{"cert", "cert-out", "cert-host"} {
		cmd.MarkFlagsMutuallyExclusive("http", flag)
	}
	cmd.MarkFlagsRequiredTogether("cert", "key")
	return cmd
}

func (o *serveOptions) run(cmd *cobra.Command) (err error) {
	o.fleet.Logger = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	file, err := o.describeFleet()
	if err = cmp.Or(err, o.completeOptions()); err != nil {
		return err
	}
	// The control port is taken first, so that a BMC cannot be given it.
	api, err := o.listenForControl()
	if err != nil {
		return err
	}
	if api != nil {
		defer api.Close()
	}
	fleet, err := redfishsim.Start(o.fleet, file.Specs...)
	if _, isNetwork := errors.AsType[*net.OpError](err); isNetwork {
		return failed(fmt.Errorf("%w; choose other ports with --listen", err))
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, failed(fleet.Close())) }()
	for _, rule := range file.Faults {
		if err := fleet.Faults().Add(rule); err != nil {
			return err
		}
	}
	if err := o.publish(fleet); err != nil {
		return failed(err)
	}
	announce(cmd.OutOrStdout(), fleet, api)
	if api == nil {
		<-cmd.Context().Done()
		return nil
	}
	return failed(o.serveControl(cmd.Context(), fleet, api))
}

func (o *serveOptions) describeFleet() (file *redfishsim.File, err error) {
	if o.spec.Username == "" || o.spec.Password == "" {
		return nil, errors.New("--username and --password cannot be empty")
	}
	if o.fleetFile != "" {
		file, err = redfishsim.ReadFile(o.fleetFile)
	} else {
		file = &redfishsim.File{}
		file.Specs, err = redfishsim.Entry{Spec: o.spec, Count: &o.count}.Specs()
	}
	if err != nil {
		return nil, err
	}
	for i := range file.Specs {
		spec := &file.Specs[i]
		spec.Username, spec.Password = cmp.Or(spec.Username, o.spec.Username), cmp.Or(spec.Password, o.spec.Password)
	}
	if err := redfishsim.AssignAddrs(file.Specs, o.listen); err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	return file, nil
}

// completeOptions fills in the fleet's options that flags cannot set directly.
func (o *serveOptions) completeOptions() error {
	for _, text := range o.eventNetworks {
		network, err := netip.ParsePrefix(text)
		if err != nil {
			return fmt.Errorf("--allow-events: %q is not a network such as 192.0.2.0/24", text)
		}
		o.fleet.EventNetworks = append(o.fleet.EventNetworks, network)
	}
	if o.certFile != "" {
		certificate, err := tls.LoadX509KeyPair(o.certFile, o.keyFile)
		if err != nil {
			return fmt.Errorf("--cert and --key: %w", err)
		}
		o.fleet.Certificate = &certificate
	}
	return nil
}

// listenForControl returns nil if the API is off.
func (o *serveOptions) listenForControl() (net.Listener, error) {
	if o.control == "off" || o.control == "" {
		return nil, nil
	}
	addr, err := redfishsim.ParseAddr(o.control)
	if err != nil {
		return nil, fmt.Errorf("--control: %w", err)
	}
	if !addr.Addr().IsLoopback() && os.Getenv(tokenVariable) == "" {
		return nil, fmt.Errorf("--control %s is not loopback, so the API needs a token: set $%s", o.control, tokenVariable)
	}
	listener, err := net.Listen("tcp", addr.String())
	if err != nil {
		return nil, failed(fmt.Errorf("control API: %w; choose another port with --control, or turn it off", err))
	}
	return listener, nil
}

func (o *serveOptions) serveControl(ctx context.Context, fleet *redfishsim.Fleet, listener net.Listener) error {
	first, err := redfishsim.ParseAddr(o.listen)
	if err != nil {
		return err
	}
	defaults := redfishsim.Spec{Addr: netip.AddrPortFrom(first.Addr(), 0).String(), Username: o.spec.Username, Password: o.spec.Password}
	server := &http.Server{
		Handler:     control.NewHandler(fleet, control.Options{Token: os.Getenv(tokenVariable), Defaults: defaults}),
		ReadTimeout: redfishsim.DefaultClientTimeout, IdleTimeout: time.Minute,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Serve reports what matters.
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("control API: %w", err)
	}
	return nil
}
