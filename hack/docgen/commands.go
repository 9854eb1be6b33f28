package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

var (
	// flagHelp fits the help of both pflag and flag.
	flagHelp   = regexp.MustCompile(`(?m)^ +(-\w, )?--?([\w-]+)( \S+)?(?: {2,}|\n +\t)(.*)$`)
	usageLine  = regexp.MustCompile(`Usage:\n  (.*?)(?: \[flags\])?\n`)
	subcommand = regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z]`)
	makeTarget = regexp.MustCompile(`(?m)^([a-z0-9-]+):.*## (.*)$`)
)

// commands describes a program in bin/ and its subcommands, by their help.
func commands(page *markdown, words []string) error {
	command := exec.Command("bin/"+words[0], slices.Concat(words[1:], []string{"--help"})...)
	command.Env = []string{} // some defaults come from it
	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w", command, err)
	}
	help := string(output)
	if usage := usageLine.FindStringSubmatch(help); len(words) > 1 {
		page.block("### %s", code(usage[1]))
		description, _, _ := strings.Cut(help, "Usage:")
		page.block("%s.", strings.TrimSuffix(prose(description), "."))
	}
	flagTable(page, help)
	for _, match := range subcommand.FindAllStringSubmatch(help, -1) {
		if name := match[1]; name != "help" && name != "completion" {
			if err := commands(page, slices.Concat(words, []string{name})); err != nil {
				return err
			}
		}
	}
	return nil
}

// flagTable only names a flag that the page has already described.
func flagTable(page *markdown, help string) {
	var rows [][]string
	var repeated []string
	for _, flag := range flagHelp.FindAllStringSubmatch(help, -1) {
		name := code(flag[1] + "--" + flag[2] + flag[3])
		switch {
		case flag[2] == "help" || flag[2] == "version":
		case strings.Contains(page.String(), tableRow(name, flag[4])):
			repeated = append(repeated, code("--"+flag[2]))
		default:
			rows = append(rows, []string{name, flag[4]})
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
