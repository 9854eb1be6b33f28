package main

import (
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/report"
)

func (r *runCommand) rerunCommand(result report.Result, paths []string) string {
	words := []string{os.Args[0], "run"}
	if len(paths) > 0 {
		words = append(words, result.File)
	}
	words = append(words, "--run", "^"+regexp.QuoteMeta(result.Name)+"$", "--seed", strconv.FormatInt(result.Seed, 10))
	if result.Crash != nil {
		words = append(words, "--crash-at", result.Crash.String())
	}
	if r.options.StartTimeout != e2e.DefaultStartTimeout {
		words = append(words, "--start-timeout", r.options.StartTimeout.String())
	}
	words = append(words, r.backend.args()...)
	if r.options.Operator != "" {
		words = append(words, "--operator", r.options.Operator)
	}
	for _, arg := range r.options.OperatorArgs {
		words = append(words, "--operator-arg="+arg)
	}
	if r.crds != "" {
		words = append(words, "--crds", r.crds)
	}
	return shellLine(words)
}

var shellSafe = regexp.MustCompile(`^[\w./=:,@+-]+$`)

func shellLine(words []string) string {
	for i, word := range words {
		if !shellSafe.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
