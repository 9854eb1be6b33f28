package compat_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/hack/internal/helptext"
)

var (
	flagDefault = regexp.MustCompile(`\(default ([^)]*)\)$`)
	makeTarget  = regexp.MustCompile(`(?m)^([a-z0-9-]+):.*## `)
)

// commandLine describes every command, flag and make target of a version.
func commandLine(t *testing.T, v version) tree {
	described := map[string]tree{}
	for _, program := range []string{"bmclab", "kubectl-metal", "metal-operator", "redfishsim"} {
		commands, err := helptext.Read(v.bin, program)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		for _, command := range commands {
			NewWithT(t).Expect(command.Flags).NotTo(BeEmpty(), "the help of %s", command.Words)
			flags := map[string]tree{}
			for _, flag := range command.Flags {
				about := map[string]tree{"takesValue": flag.Value != "", "default": ""}
				if match := flagDefault.FindStringSubmatch(flag.Meaning); match != nil {
					about["default"] = match[1]
				}
				if flag.Shorthand != "" {
					about["shorthand"] = flag.Shorthand
				}
				flags["--"+flag.Name] = about
			}
			described[strings.Join(command.Words, " ")] = flags
		}
	}
	for _, target := range makeTarget.FindAllSubmatch(v.read(t, "Makefile"), -1) {
		described["make "+string(target[1])] = true
	}
	return described
}

func TestCommandsAndFlagsKeepTheirNamesAndDefaults(t *testing.T) {
	eachRelease(t, func(t *testing.T, old, now version) {
		expectNone(t, "command line", lost(commandLine(t, old), commandLine(t, now), ""))
	})
}

// exitStatus runs a command in an empty folder, where it can find no cluster.
func exitStatus(t *testing.T, v version, words ...string) (status int, printed string) {
	t.Helper()
	command := v.command(words[0], words[1:]...)
	command.Dir = t.TempDir()
	command.Env = append(os.Environ(), "KUBECONFIG="+write(t, "empty", ""), "KUBERNETES_SERVICE_HOST=", "KUBERNETES_MASTER=")
	text, err := command.CombinedOutput()
	NewWithT(t).Expect(command.ProcessState).NotTo(BeNil(), "%v", err)
	return command.ProcessState.ExitCode(), string(text)
}

// The statuses of a run's verdicts are checked with its results.
func TestExitStatusesAreTheSame(t *testing.T) {
	eachRelease(t, func(t *testing.T, old, now version) {
		invalid, missing := write(t, "invalid.yaml", "unknown: 1"), filepath.Join(t.TempDir(), "missing")
		for _, words := range [][]string{
			{"bmclab", "--version"}, {"bmclab", "version"}, {"bmclab", "list"}, {"bmclab", "new", "first"}, {"bmclab", "completion", "bash"},
			{"bmclab", "--unknown"}, {"bmclab", "unknown"}, {"bmclab", "new", "No Name"},
			{"bmclab", "lint", invalid}, {"bmclab", "lint", missing}, {"bmclab", "up", invalid},
			{"bmclab", "run", invalid, "--out", "out"}, {"bmclab", "run", "--tag", "unknown"}, {"bmclab", "run", "--operator", missing},
			{"bmclab", "run", "--out", filepath.Join(invalid, "out")}, {"bmclab", "run", "--keep", invalid},
			{"bmclab-agent", "--version"},
			{"redfishsim", "--version"}, {"redfishsim", "profiles"}, {"redfishsim", "quirks"}, {"redfishsim", "--unknown"},
			{"redfishsim", "check", invalid}, {"redfishsim", "check", missing}, {"redfishsim", "serve", "--profile", "unknown"},
			{"kubectl-metal", "--version"}, {"kubectl-metal", "audit", "--kubeconfig", missing}, {"kubectl-metal", "move"},
			{"metal-operator", "--version"}, {"metal-operator", "--unknown"}, {"metal-operator"},
		} {
			was, _ := exitStatus(t, old, words...)
			if is, printed := exitStatus(t, now, words...); is != was {
				expectNone(t, strings.Join(words, " "), []string{fmt.Sprintf("exited with %d, and now with %d:\n%s", was, is, printed)})
			}
		}
	})
}
