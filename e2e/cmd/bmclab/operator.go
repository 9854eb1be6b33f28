package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// bindOperatorFlags adds the flags that say which operator runs, and how.
func bindOperatorFlags(command *cobra.Command, options *e2e.Options) {
	flags := command.Flags()
	flags.StringVar(&options.Operator, "operator", "", "the program under test (default: metal-operator beside bmclab, then on PATH)")
	flags.StringArrayVar(&options.OperatorArgs, "operator-arg", nil, "one more argument for every instance; can be repeated")
	flags.StringVar(&options.OperatorProfile, "operator-profile", operatorprofile.DefaultName,
		"that program's flags and features: a file, or one of "+strings.Join(operatorprofile.Names(), ", "))
}

func bindStartTimeout(command *cobra.Command, options *e2e.Options) {
	command.Flags().DurationVar(&options.StartTimeout, "start-timeout", e2e.DefaultStartTimeout, "how long an instance may take to watch the API, and to reach a BMC")
}

func bindCRDs(command *cobra.Command, dir *string) {
	command.Flags().StringVar(dir, "crds", "", "a folder of CRDs to use in place of the operator's own")
}

func checkRunnerFlags(options e2e.Options) error {
	switch {
	case options.Parallel < 1 || options.Parallel > maxParallel:
		return fmt.Errorf("--parallel must be from 1 to %d", maxParallel)
	case options.StartTimeout <= 0:
		return errors.New("--start-timeout must be above zero")
	}
	return nil
}

// newRunner prints the problems of an operator profile as those of any file.
func newRunner(options e2e.Options) (*e2e.Runner, error) {
	runner, err := e2e.NewRunner(options)
	if _, ofFile := errors.AsType[yamlfile.Problems](err); ofFile {
		return nil, exitError{exitUsage, err}
	}
	return runner, err
}

// operatorFlags returns the flags that choose the same operator again.
func operatorFlags(options e2e.Options) (words []string) {
	if options.StartTimeout != e2e.DefaultStartTimeout {
		words = append(words, "--start-timeout", options.StartTimeout.String())
	}
	if options.Operator != "" {
		words = append(words, "--operator", options.Operator)
	}
	for _, arg := range options.OperatorArgs {
		words = append(words, "--operator-arg="+arg)
	}
	if options.OperatorProfile != "" && options.OperatorProfile != operatorprofile.DefaultName {
		words = append(words, "--operator-profile", options.OperatorProfile)
	}
	if options.CRDDir != "" {
		words = append(words, "--crds", options.CRDDir)
	}
	return words
}
