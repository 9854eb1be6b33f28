package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// release is the commit that `make e2e` is compared with.
const release = "6fa31f9"

const smallScenario = "scenarios/references/foreign-server-is-not-found.yaml"

// start times a small scenario from the command to its verdict, and again after each of a few saves under --watch.
func start(ctx context.Context, results *table) error {
	// The first run on a machine downloads the control plane, which would flatter the ratio.
	if _, _, err := timeRun(ctx, "bin/bmclab", "run", smallScenario); err != nil {
		return err
	}
	cold, _, err := timeRun(ctx, "bin/bmclab", "run", smallScenario)
	if err != nil {
		return err
	}
	results.atMost("One small scenario, from command to verdict", "%.1f s", cold, 10)
	again, err := timeSaves(ctx, 5)
	if err == nil {
		results.atMost("  again after a save under --watch, as a multiple", "%.2f", again/cold, 0.4)
	}
	return err
}

// timeSaves returns the median of the seconds from a save to its verdict.
func timeSaves(ctx context.Context, count int) (float64, error) {
	dir, dirErr := os.MkdirTemp("", "bench-watch")
	defer os.RemoveAll(dir)
	text, readErr := os.ReadFile(smallScenario)
	file := filepath.Join(dir, "small.yaml")
	if err := errors.Join(dirErr, readErr, os.WriteFile(file, text, 0o600)); err != nil {
		return 0, err
	}
	command := exec.CommandContext(ctx, "bin/bmclab", "run", "--watch", file)
	command.Stderr = os.Stderr
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return 0, err
	}
	defer func() {
		_ = command.Process.Signal(os.Interrupt) // it may have exited
		_ = command.Wait()
	}()

	var seconds []float64
	var saved time.Time
	for lines := bufio.NewScanner(output); lines.Scan(); {
		switch line := lines.Text(); {
		case strings.HasPrefix(line, "PASS ") && !saved.IsZero():
			seconds = append(seconds, time.Since(saved).Seconds())
		case strings.HasPrefix(line, "Rerun with"):
			return 0, errors.New("the scenario did not pass under --watch")
		case strings.HasPrefix(line, "Watching ") && len(seconds) == count:
			slices.Sort(seconds)
			return seconds[count/2], nil
		case strings.HasPrefix(line, "Watching "):
			text, saved = append(text, "# saved\n"...), time.Now()
			if err := os.WriteFile(file, text, 0o600); err != nil {
				return 0, err
			}
		}
	}
	return 0, errors.New("bmclab run --watch ended by itself")
}

var tally = regexp.MustCompile(`(?m)^(\d+) passed, `)

// timeRun returns the seconds that a command takes to run scenarios, and how many passed. None may fail.
func timeRun(ctx context.Context, program string, args ...string) (seconds, passed float64, err error) {
	began := time.Now()
	output, err := exec.CommandContext(ctx, program, args...).CombinedOutput()
	summary := tally.FindSubmatch(output)
	if err != nil || summary == nil {
		return 0, 0, errors.Join(err, fmt.Errorf("%s ended with:\n%s", program, output[max(0, len(output)-20_000):]))
	}
	passed, err = strconv.ParseFloat(string(summary[1]), 64)
	return time.Since(began).Seconds(), passed, err
}

// suite compares `make e2e` with the release's: on each version's own scenarios, and on the release's.
// The release ran four at once, so one row holds today's to that.
func suite(ctx context.Context, results *table) error {
	old, err := os.MkdirTemp("", "bench-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(old)
	build := exec.CommandContext(ctx, "sh", "-c", `git archive "$1" | tar -xf - -C "$2" && make -C "$2" build`, "sh", release, old)
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building release %s: %w\n%s", release, err, output)
	}
	// Unless they are set, make would hand down the ARGS of `make bench`.
	before, passed, err := timeRun(ctx, "make", "-C", old, "e2e", "ARGS=")
	if err != nil {
		return err
	}
	before /= passed
	results.note("make e2e of "+release+", for each scenario", "%.2f s, over %.0f", before, passed)
	same := "ARGS=" + filepath.Join(old, "scenarios")
	for _, run := range []struct {
		what      string
		variables []string
	}{
		{"all of today's", []string{"ARGS="}},
		{"the same scenarios", []string{same}},
		{"the same, four at once", []string{same, "PARALLEL=4"}},
	} {
		seconds, passed, err := timeRun(ctx, "make", append(run.variables, "e2e")...)
		if err != nil {
			return err
		}
		results.atMost(fmt.Sprintf("  today, on %s (%.0f), as a multiple", run.what, passed), "%.2f", seconds/passed/before, 1)
	}
	return nil
}
