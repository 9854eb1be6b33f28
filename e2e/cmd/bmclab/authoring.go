package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

//go:embed starter.yaml
var starter string

func newNewCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "new NAME",
		Short:   "Write NAME.yaml, a commented scenario that passes",
		Example: "  bmclab new my-first\n  bmclab new scenarios/claims/busy-bmc.yaml",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			path := args[0]
			if !scenario.IsYAML(path) {
				path += ".yaml"
			}
			name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
			if err := scenario.CheckName(name); err != nil {
				return err
			}
			// In quotes, a name such as null or 1e3 stays text.
			if err := create(path, strings.Replace(starter, "NAME", fmt.Sprintf("%q", name), 1)); err != nil {
				return exitError{exitUsage, fmt.Errorf("bmclab: %w", err)}
			}
			fmt.Fprintf(command.OutOrStdout(), "Wrote %s. Run it with: %s\n", plaintext.Line(path), shellLine([]string{os.Args[0], "run", path}))
			return nil
		},
	}
}

// create never replaces a file.
func create(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%w; choose another name, or remove it", err)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of scenarios, for editors",
		Example: "  bmclab schema > scenario.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			schema, err := scenario.JSONSchema()
			if err == nil {
				_, err = fmt.Fprintf(command.OutOrStdout(), "%s\n", schema)
			}
			return err
		},
	}
}
