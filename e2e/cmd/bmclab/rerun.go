package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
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
	if r.options.Strict {
		words = append(words, "--strict")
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
		if plaintext.Line(word) != word {
			words[i] = shellEscaped(word)
		} else if !shellSafe.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// shellEscaped spells a word that cannot be shown as it is in the $'...' form of bash and zsh.
func shellEscaped(word string) string {
	var escaped strings.Builder
	for _, b := range []byte(word) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return "$'" + escaped.String() + "'"
}
