package main

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/bmclab-dev/bmclab/internal/plaintext"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/recorder"
)

const passwordVariable = "REDFISHSIM_PASSWORD"

type captureOptions struct {
	recorder.Options
	passwordFile, caFile string
	insecure             bool
}

func newCaptureCommand() *cobra.Command {
	o := &captureOptions{}
	cmd := &cobra.Command{
		Use:   "capture URL DIR",
		Short: "Record a real BMC into a new folder, with GETs only, for serve --mockup",
		Example: `  redfishsim capture https://192.0.2.7 r750 --username root --insecure
  redfishsim capture bmc.example r750 --password-file secret --anonymize --skip '*/Entries/*'`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.URL = args[0]
			return o.run(cmd, args[1])
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.Username, "username", redfishsim.DefaultUsername, "`name` of an account on the BMC")
	flags.StringVar(&o.passwordFile, "password-file", "",
		"`file` that holds its password; without one, it is $"+passwordVariable+" or is asked for")
	flags.StringVar(&o.Password, "password", "", "the password itself, which other users of this machine can then see")
	flags.StringVar(&o.caFile, "ca", "", "PEM `file` of a certificate to trust")
	flags.BoolVarP(&o.insecure, "insecure", "k", false, "do not verify the BMC's certificate")
	flags.BoolVar(&o.Anonymize, "anonymize", false, "replace serial numbers, UUIDs, host names, and MAC and IP addresses")
	flags.StringArrayVar(&o.Skip, "skip", nil, "`pattern` of paths to leave out, in which * is any run of characters")
	flags.Float64Var(&o.Rate, "rate", recorder.DefaultRate, "most requests a second")
	flags.IntVar(&o.Limit, "limit", recorder.DefaultLimit, "most URIs to read")
	flags.DurationVar(&o.Timeout, "timeout", recorder.DefaultTimeout, "longest wait for one reply")
	cmd.MarkFlagsMutuallyExclusive("password", "password-file")
	cmd.MarkFlagsMutuallyExclusive("ca", "insecure")
	return cmd
}

func (o *captureOptions) run(cmd *cobra.Command, folder string) error {
	stderr := cmd.ErrOrStderr()
	if err := o.trust(); err != nil {
		return err
	}
	if _, err := recorder.New(o.Options, folder); err != nil { // Before anyone is asked to type a password.
		return err
	}
	if err := o.readPassword(stderr); err != nil {
		return err
	}
	o.Progress = func(read, known int) {
		if read%250 == 0 {
			fmt.Fprintf(stderr, "Read %d of the %d URIs found so far\n", read, known)
		}
	}
	r, err := recorder.New(o.Options, folder)
	if err != nil {
		return err
	}
	summary, err := r.Run(cmd.Context())
	for _, reason := range summary.LeftOut {
		fmt.Fprintln(stderr, "Left out", plaintext.Line(reason.Error()))
	}
	if summary.Replies > 0 {
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s and %s to %s, with %s removed\n",
			plural(summary.Replies-summary.Errors, "resource"), plural(summary.Errors, "error"),
			printable(folder), plural(summary.Secrets, "secret"))
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		err = fmt.Errorf("%w; name its certificate with --ca, or use --insecure", err)
	}
	return failed(err)
}

func (o *captureOptions) trust() error {
	o.TLS = &tls.Config{InsecureSkipVerify: o.insecure}
	if o.caFile == "" {
		return nil
	}
	text, err := os.ReadFile(o.caFile)
	if err != nil {
		return fmt.Errorf("--ca: %w", err)
	}
	if o.TLS.RootCAs = x509.NewCertPool(); !o.TLS.RootCAs.AppendCertsFromPEM(text) {
		return fmt.Errorf("--ca: %s holds no PEM certificate", o.caFile)
	}
	return nil
}

// readPassword has no default to fall back on: a wrong guess counts towards a lockout.
func (o *captureOptions) readPassword(prompt io.Writer) error {
	var text []byte
	var err error
	switch stdin := int(os.Stdin.Fd()); {
	case o.passwordFile != "":
		text, err = os.ReadFile(o.passwordFile)
	case o.Password != "" || os.Getenv(passwordVariable) != "":
		text = []byte(cmp.Or(o.Password, os.Getenv(passwordVariable)))
	case term.IsTerminal(stdin):
		fmt.Fprintf(prompt, "Password of %s: ", printable(o.Username))
		text, err = term.ReadPassword(stdin)
		fmt.Fprintln(prompt)
	}
	if err != nil {
		return fmt.Errorf("reading the password: %w", err)
	}
	if o.Password = strings.TrimRight(strings.TrimPrefix(string(text), "\ufeff"), "\r\n"); o.Password == "" {
		return errors.New("there is no password: set $" + passwordVariable + ", or use --password-file")
	}
	return nil
}
