// Package helptext reads a program's commands and flags from its --help.
package helptext

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// flagHelp fits the help of both pflag and flag.
	flagHelp   = regexp.MustCompile(`(?m)^ +(?:-(\w), )?--?([\w-]+)(?: (\S+))?(?: {2,}|\n +\t)(.*)$`)
	usageLine  = regexp.MustCompile(`Usage:\n  (.*?)(?: \[flags\])?\n`)
	subcommand = regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z]`)
)

// Command is a program or one of its subcommands.
type Command struct {
	// Words are the program's name and those of the subcommands that lead here.
	Words []string
	// Usage is the command with its arguments, such as "bmclab lint PATH...".
	Usage       string
	Description string
	Flags       []Flag
}

// Flag is one flag of a command.
type Flag struct {
	Name, Shorthand string
	// Value is what the help calls its value. A switch has none.
	Value string
	// Meaning ends with the default, if there is one.
	Meaning string
}

// Read describes a program in a folder, and then its subcommands, apart from cobra's own.
func Read(dir string, words ...string) ([]Command, error) {
	process := exec.Command(filepath.Join(dir, words[0]), slices.Concat(words[1:], []string{"--help"})...)
	process.Env = []string{} // some defaults come from it
	output, err := process.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", process, err)
	}
	help := string(output)
	command := Command{Words: words}
	command.Description, _, _ = strings.Cut(help, "Usage:")
	if usage := usageLine.FindStringSubmatch(help); usage != nil {
		command.Usage = usage[1]
	}
	for _, match := range flagHelp.FindAllStringSubmatch(help, -1) {
		command.Flags = append(command.Flags, Flag{Shorthand: match[1], Name: match[2], Value: match[3], Meaning: match[4]})
	}
	commands := []Command{command}
	for _, match := range subcommand.FindAllStringSubmatch(help, -1) {
		if name := match[1]; name != "help" && name != "completion" {
			below, err := Read(dir, slices.Concat(words, []string{name})...)
			if err != nil {
				return nil, err
			}
			commands = append(commands, below...)
		}
	}
	return commands, nil
}
