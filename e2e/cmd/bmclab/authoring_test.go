package main

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestNewWritesAScenarioThatPassesAndReplacesNothing(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "my folder", "null")
	g, output := run(t, 0, "new", path)
	g.Expect(output).To(ContainSubstring("run '%s.yaml'", path))
	_, output = run(t, 0, "run", path+".yaml")
	g.Expect(output).To(ContainSubstring("PASS null "))

	mine := write(t, "mine.yml", 0o644, "my work")
	_, output = run(t, exitUsage, "new", mine)
	g.Expect(output).To(ContainSubstring("file exists"))
	g.Expect(os.ReadFile(mine)).To(BeEquivalentTo("my work"))
	_, output = run(t, exitUsage, "new", filepath.Join(t.TempDir(), "a b"))
	g.Expect(output).To(ContainSubstring(`name "a b": use up to 100 letters`))
}

func TestSchemaPrintsJSON(t *testing.T) {
	g, output := run(t, 0, "schema")
	g.Expect(output).To(And(MatchJSON(output), ContainSubstring(`"watchFilter"`)))
}

func TestCompletionOffersTheTagsAndNamesOfTheChosenScenarios(t *testing.T) {
	t.Parallel()
	g, output := run(t, 0, "__complete", "run", "--tag", "")
	g.Expect(output).To(ContainSubstring("\ncore\n"))
	_, output = run(t, 0, "__complete", "run", scenarios(t, oneServer+available, oneServer+available), "--run", "")
	g.Expect(output).To(ContainSubstring("s0\ns1\n:"))
	_, output = run(t, 0, "__complete", "down", "--backend", "")
	g.Expect(output).To(ContainSubstring("local\nkind\n:"))
}
