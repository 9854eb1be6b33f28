package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// codeBlocks returns the fenced blocks of a language in some pages, whose paths are from the root of the repository.
func codeBlocks(t *testing.T, language string, patterns ...string) []string {
	t.Helper()
	var blocks []string
	for _, pattern := range patterns {
		pages, _ := filepath.Glob(filepath.Join("../../..", pattern)) // a bad pattern finds nothing, which fails below
		for _, page := range pages {
			text, err := os.ReadFile(page)
			NewWithT(t).Expect(err).NotTo(HaveOccurred())
			for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
				blocks = append(blocks, block[1])
			}
		}
	}
	NewWithT(t).Expect(blocks).NotTo(BeEmpty())
	return blocks
}

func TestTheExamplesRunAsWritten(t *testing.T) {
	t.Parallel()
	args := []string{"run", "--parallel", "2", "testdata/gate.yaml"}
	for _, example := range codeBlocks(t, "yaml", "README.md", "docs/*.md") {
		if strings.HasPrefix(example, "apiVersion: bmclab/v1\nkind: Scenario\n") {
			args = append(args, write(t, "first.yaml", 0o644, example))
		}
	}
	// The guide has one example that fails, and shows how.
	g, output := run(t, exitFailed, args...)
	g.Expect(output).To(And(ContainSubstring("FAIL wrong-count"), MatchRegexp(`\n\d+ passed, 1 failed(, \d+ skipped)?\n`)))
	shown := regexp.QuoteMeta(codeBlocks(t, "text", "docs/authoring.md")[0])
	g.Expect(output).To(MatchRegexp(strings.NewReplacer(`\.\.\.`, `(?s:.*)`, `first\.yaml`, `\S+`, "bmclab run", `\S+ run`).Replace(shown)))
}

func TestTheGoExamplesAreThoseThatRunAsTests(t *testing.T) {
	g := NewWithT(t)
	for _, example := range codeBlocks(t, "go", "docs/authoring.md") {
		g.Expect(os.ReadFile("../../labtest/example_test.go")).To(ContainSubstring(example))
	}
}
