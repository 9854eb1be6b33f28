package compat_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e"
)

func TestReleasedScenariosAreReadAsTheyWere(t *testing.T) {
	eachRelease(t, func(t *testing.T, old, now version) {
		starter := filepath.Join(t.TempDir(), "starter.yaml")
		old.run(t, "bmclab", "new", starter)
		names := func(v version, path string) (names []string) {
			for line := range strings.Lines(string(v.run(t, "bmclab", "list", path))) {
				names = append(names, strings.Fields(line)[0])
			}
			return names
		}
		for _, path := range append(old.examples(t, `(?m)^kind: Scenario`), old.path("scenarios"), starter) {
			NewWithT(t).Expect(names(now, path)).To(And(Not(BeEmpty()), Equal(names(old, path))))
		}
		expectNone(t, "bmclab schema", narrowed(parse(t, old.run(t, "bmclab", "schema")), parse(t, now.run(t, "bmclab", "schema"))))
	})
}

// requirement is a line that changes nothing for our operator.
var requirement = regexp.MustCompile(`(?m)^requires: .*\n`)

// The Ginkgo suite runs the bundled scenarios. So this runs those that have since been changed or removed, and those tagged core.
func TestReleasedScenariosStillPass(t *testing.T) {
	eachRelease(t, func(t *testing.T, old, now version) {
		g := NewWithT(t)
		scenarios, err := e2e.Load("", old.path("scenarios"))
		g.Expect(err).NotTo(HaveOccurred())
		var files []string
		for _, s := range scenarios {
			name := strings.TrimPrefix(s.File, old.root)
			current, _ := os.ReadFile(now.path(name)) // a missing one differs
			if slices.Contains(s.Tags, "core") || !bytes.Equal(requirement.ReplaceAll(current, nil), old.read(t, name)) {
				files = append(files, s.File)
			}
		}
		g.Expect(files).NotTo(BeEmpty())
		now.run(t, "bmclab", append([]string{"run", "--parallel=3"}, slices.Compact(files)...)...)
	})
}

// The scenarios give every verdict, and fill every field of a result that does not need kind.
func TestResultsOnlyGainFields(t *testing.T) {
	eachRelease(t, func(t *testing.T, old, now version) {
		file, err := filepath.Abs("testdata/verdicts.yaml")
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		for status, args := range map[int][]string{
			0: {"--run=passes", "--crash-at=node/Power/1/after"},
			1: {"--run=fails"},
			3: {"--run=doubts"},
		} {
			results := func(v version) tree {
				g, out := NewWithT(t), t.TempDir()
				got, printed := exitStatus(t, v, slices.Concat([]string{"bmclab", "run", file, "--seed=1", "--out", out}, args)...)
				g.Expect(got).To(Equal(status), printed)
				text, err := os.ReadFile(filepath.Join(out, "result.json"))
				g.Expect(err).NotTo(HaveOccurred())
				return map[string]tree{"result.json": parse(t, text), "files": filesIn(t, out)}
			}
			const varying = `began|at|time|seconds|message|rerun|bmcRequests|apiCalls|objectChanges|lastEvents`
			expectNone(t, args[0], lost(results(old), results(now), varying))
		}
	})
}

func filesIn(t *testing.T, dir string) (names []tree) {
	NewWithT(t).Expect(filepath.WalkDir(dir, func(path string, _ os.DirEntry, err error) error {
		names = append(names, strings.TrimPrefix(path, dir))
		return err
	})).To(Succeed())
	return names
}
