package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
	} else if result.Point != nil {
		words = append(words, "--sweep-at", result.Point.String())
	}
	if r.options.Strict {
		words = append(words, "--strict")
	}
	return shellLine(slices.Concat(words, r.backend.args(), operatorFlags(r.options)))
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
