package main

import (
	"os"
	"regexp"
	"strings"

	"github.com/bmclab-dev/bmclab/hack/internal/helptext"
)

var makeTarget = regexp.MustCompile(`(?m)^([a-z0-9-]+):.*## (.*)$`)

// commands describes a program in bin/ and its subcommands, by their help.
func commands(page *markdown, words []string) error {
	all, err := helptext.Read("bin", words...)
	for _, command := range all {
		if len(command.Words) > 1 {
			page.block("### %s", code(command.Usage))
			page.block("%s.", strings.TrimSuffix(prose(command.Description), "."))
		}
		flagTable(page, command.Flags)
	}
	return err
}

// flagTable only names a flag that the page has already described.
func flagTable(page *markdown, flags []helptext.Flag) {
	var rows [][]string
	var repeated []string
	for _, flag := range flags {
		name := strings.TrimSpace("--" + flag.Name + " " + flag.Value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		switch {
		case flag.Name == "help" || flag.Name == "version":
		case strings.Contains(page.String(), tableRow(code(name), flag.Meaning)):
			repeated = append(repeated, code("--"+flag.Name))
		default:
			rows = append(rows, []string{code(name), flag.Meaning})
		}
	}
	if rows != nil {
		page.table("Flag", "Meaning")
	}
	for _, row := range rows {
		page.row(row...)
	}
	if repeated != nil {
		page.block("As above: %s.", strings.Join(repeated, ", "))
	}
}

func makeTargets(page *markdown, _ []string) error {
	makefile, err := os.ReadFile("Makefile")
	page.table("Command", "Does")
	for _, target := range makeTarget.FindAllStringSubmatch(string(makefile), -1) {
		page.row(code("make "+target[1]), target[2])
	}
	return err
}
