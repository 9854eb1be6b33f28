// Command docgen fills the generated parts of the pages in a folder. Run it with `make generate`.
//
// Such a part lies between the lines <!-- generated: SOURCE ARGUMENT... --> and <!-- end -->.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// source writes one part of a page.
type source func(page *markdown, args []string) error

var sources = map[string]source{
	"commands":   commands,
	"constants":  constants,
	"invariants": invariants,
	"keys":       scenarioKeys,
	"kinds":      kinds,
	"metrics":    metrics,
	"operations": values("Operation", "api/v1alpha1/operations.go"),
	"ops":        values("Op", "redfishsim/journal/op.go"),
	"quirks":     quirks,
	"targets":    makeTargets,
	"verbs":      verbs,
}

const opening, closing = "<!-- generated:", "<!-- end -->"

var part = regexp.MustCompile(`(?s)` + opening + ` ([^\n]*) -->\n.*?` + closing)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: docgen FOLDER")
		os.Exit(2)
	}
	pages, err := filepath.Glob(filepath.Join(os.Args[1], "*.md"))
	for _, path := range pages {
		err = errors.Join(err, rewrite(path))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "docgen:", err)
		os.Exit(1)
	}
}

func rewrite(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	filled, err := fill(string(text))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return os.WriteFile(path, []byte(filled), 0o644)
}

func fill(text string) (filled string, err error) {
	// Without its end, a part would swallow the text up to the next one.
	if strings.Count(text, opening) != len(part.FindAllString(text, -1)) {
		return "", errors.New("a generated part lacks its " + closing)
	}
	filled = part.ReplaceAllStringFunc(text, func(old string) string {
		request := part.FindStringSubmatch(old)[1]
		name, args, _ := strings.Cut(request, " ")
		var page markdown
		if write, known := sources[name]; known {
			err = errors.Join(err, write(&page, strings.Fields(args)))
		} else {
			err = errors.Join(err, fmt.Errorf("there is no source %q", name))
		}
		return fmt.Sprintf("%s %s -->\n%s\n%s", opening, request, page.String(), closing)
	})
	return filled, err
}
