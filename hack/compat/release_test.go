// Package compat_test holds this checkout to what its releases promised.
// It takes their source from git history, builds them, and compares. docs/contributing.md states the promise.
package compat_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/format"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// releases are the released commits. Add to the list, and remove nothing.
var releases = []string{"6fa31f90a90c86cd1a45156146dffb8c31359462"}

// corrections fit the reported differences that are no break, because the release was wrong there.
// Give each a comment that says why.
var corrections = []*regexp.Regexp{
	// The simulator now answers $select, and says so.
	regexp.MustCompile(`^profile .*ProtocolFeaturesSupported.SelectQuery was false, and is true$`),
	// Real Dell, HPE and Lenovo managers have no Manufacturer.
	regexp.MustCompile(`^profile .*/Managers/(iDRAC.Embedded.)?1.body.Manufacturer was .*, and is absent$`),
}

// requireVariable, if set, makes it a failure that a release is not in the history.
const requireVariable = "BMCLAB_REQUIRE_COMPAT"

const patience = 2 * time.Minute

// version is a source tree, with its programs in bin.
type version struct{ root, bin string }

var (
	// scratch holds what the tests share.
	scratch string
	today   = sync.OnceValues(func() (version, error) { return build("../..", filepath.Join(scratch, "today")) })
	// released is by commit.
	released = map[string]func() (version, error){}
)

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "bmclab-compat"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	format.MaxLength = 20_000
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	for _, commit := range releases {
		released[commit] = sync.OnceValues(func() (version, error) { return extract(commit) })
	}
	m.Run()
	// Go reports a test whose subtests all skipped as a pass, so this has the last word.
	for _, commit := range releases {
		if findInHistory(commit) != nil {
			fmt.Println("NOT CHECKED:", missing(commit))
		}
	}
}

func findInHistory(commit string) error {
	_, err := output(exec.Command("git", "cat-file", "-e", commit+"^{commit}"))
	return err
}

func missing(commit string) string {
	return fmt.Sprintf("release %.7s is not in the git history; use a full clone, or `git fetch --unshallow` in a shallow one", commit)
}

// eachRelease runs a subtest for each release.
func eachRelease(t *testing.T, test func(t *testing.T, old, now version)) {
	t.Helper()
	for _, commit := range releases {
		t.Run(commit[:7], func(t *testing.T) {
			if err := findInHistory(commit); err != nil {
				if os.Getenv(requireVariable) != "" {
					t.Fatalf("%s is set, and %s\n%s", requireVariable, missing(commit), err)
				}
				t.Skipf("NOT CHECKED: %s", missing(commit))
			}
			old, oldErr := released[commit]()
			now, nowErr := today()
			NewWithT(t).Expect(errors.Join(oldErr, nowErr)).To(Succeed())
			test(t, old, now)
		})
	}
}

func extract(commit string) (version, error) {
	root := filepath.Join(scratch, commit)
	archive, err := output(exec.Command("git", "-C", "../..", "archive", "--prefix="+commit+"/", commit))
	if err != nil {
		return version{}, err
	}
	unpack := exec.Command("tar", "-xf", "-", "-C", scratch)
	unpack.Stdin = bytes.NewReader(archive)
	if _, err := output(unpack); err != nil {
		return version{}, err
	}
	return build(root, filepath.Join(root, "bin"))
}

func build(root, bin string) (version, error) {
	root, err := filepath.Abs(root)
	if err == nil {
		// Without debugging information, linking takes half the time.
		_, err = output(inModule(root, "go", "build", "-ldflags=-s -w", "-o", bin+"/", "./e2e/cmd/...", "./operator/cmd/...", "./redfishsim/cmd/..."))
	}
	return version{root, bin}, err
}

// inModule prepares a command that compiles. Without cgo, it shares its compiled packages with `make build`.
func inModule(dir, program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
	return command
}

// output runs a command. An error holds all that it printed.
func output(command *exec.Cmd) ([]byte, error) {
	stdout, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w\n%s%s", command, err, stdout, exit.Stderr)
	}
	return stdout, err
}

func (v version) path(name string) string { return filepath.Join(v.root, name) }

func (v version) command(program string, args ...string) *exec.Cmd {
	return exec.Command(filepath.Join(v.bin, program), args...)
}

// run returns what a program printed, which must succeed.
func (v version) run(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	stdout, err := output(v.command(program, args...))
	if err != nil {
		t.Fatal(err)
	}
	return stdout
}

func (v version) read(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(v.path(name))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return content
}

// glob returns the paths that fit a pattern. There must be some.
func (v version) glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(v.path(pattern))
	NewWithT(t).Expect(paths, err).NotTo(BeEmpty(), pattern)
	return paths
}

// examples writes the YAML blocks of the docs that fit a pattern into files. There must be some.
func (v version) examples(t *testing.T, pattern string) (files []string) {
	t.Helper()
	for _, page := range append(v.glob(t, "docs/*.md"), v.path("README.md")) {
		text, err := os.ReadFile(page)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		for n, block := range regexp.MustCompile("(?ms)^```yaml\n(.*?)^```").FindAllSubmatch(text, -1) {
			if regexp.MustCompile(pattern).Match(block[1]) {
				files = append(files, write(t, fmt.Sprintf("%s-%d.yaml", filepath.Base(page), n), string(block[1])))
			}
		}
	}
	NewWithT(t).Expect(files).NotTo(BeEmpty(), pattern)
	return files
}

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	NewWithT(t).Expect(os.WriteFile(path, []byte(content), 0o600)).To(Succeed())
	return path
}

// expectNone fails the test with each difference that is not a correction.
func expectNone(t *testing.T, subject string, differences []string) {
	t.Helper()
	for _, difference := range differences {
		line := subject + ": " + difference
		if !slices.ContainsFunc(corrections, func(correction *regexp.Regexp) bool { return correction.MatchString(line) }) {
			t.Error(line)
		}
	}
}
