package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// goBenchmark runs one benchmark in a process of its own, and returns its figures by unit.
func goBenchmark(ctx context.Context, pkg, pattern, benchtime string) (map[string]float64, error) {
	output, err := exec.CommandContext(ctx, "go", "test", pkg, "-run=^$", "-bench="+pattern, "-benchtime="+benchtime).CombinedOutput()
	for line := range strings.Lines(string(output)) {
		if fields := strings.Fields(line); err == nil && strings.HasPrefix(line, "Benchmark") && len(fields) > 2 {
			figures := map[string]float64{}
			for i := 2; i+1 < len(fields) && err == nil; i += 2 {
				figures[fields[i+1]], err = strconv.ParseFloat(fields[i], 64)
			}
			return figures, err
		}
	}
	return nil, fmt.Errorf("%s gave no result:\n%s", pattern, output)
}

func simulator(ctx context.Context, results *table) error {
	for _, size := range []int{100, 1000, 10_000} {
		start, err := goBenchmark(ctx, "./redfishsim", fmt.Sprintf("^BenchmarkStart$/^%d$", size), "1x")
		if err != nil {
			return err
		}
		get, err := goBenchmark(ctx, "./redfishsim", fmt.Sprintf("^BenchmarkGetSystem$/^%d$", size), "3s")
		if err != nil {
			return err
		}
		seconds := start["ns/op"] / 1e9
		results.note(fmt.Sprintf("Simulator, %d BMCs", size), "%.2f s, %.0f MiB, %.0f GET/s", seconds, start["MiB"], get["GET/s"])
		if size == 10_000 {
			results.atMost("  until each has answered", "%.2f s", seconds, 2)
			results.atMost("  memory", "%.0f MiB", start["MiB"], 300)
			results.judge("  GET/s as a share of bare net/http", fmt.Sprintf("%.2f", get["ratio"]), "at least 0.60", get["ratio"] >= 0.6)
		}
	}
	return nil
}

func checking(ctx context.Context, results *table) error {
	seconds := map[int]float64{}
	for _, requests := range []int{20_000, 200_000} {
		figures, err := goBenchmark(ctx, "./e2e/check", fmt.Sprintf("^BenchmarkInvariants$/^%d$", requests), "2s")
		if err != nil {
			return err
		}
		seconds[requests] = figures["ns/op"] / 1e9
	}
	results.atMost("Checking a history of 200,000 requests", "%.2f s", seconds[200_000], 2)
	results.atMost("  as a multiple of the time for 20,000", "%.1f", seconds[200_000]/seconds[20_000], 12)
	return nil
}

// exploring counts the runs of `bmclab explore` with its defaults, the start of its control planes included.
func exploring(ctx context.Context, results *table) error {
	out, err := os.MkdirTemp("", "bench-explore")
	if err != nil {
		return err
	}
	began := time.Now()
	output, err := exec.CommandContext(ctx, "bin/bmclab", "explore", "--for=3m", "--seed=1", "--out", out).CombinedOutput()
	summary := regexp.MustCompile(`(?m)^(\d+) run\(s\) in `).FindSubmatch(output)
	if err != nil || summary == nil {
		return errors.Join(err, fmt.Errorf("bmclab explore printed:\n%s", output))
	}
	runs, _ := strconv.ParseFloat(string(summary[1]), 64) // it is digits
	perHour := runs / time.Since(began).Hours()
	results.judge("Explored runs an hour", fmt.Sprintf("%.0f", perHour), "at least 600", perHour >= 600)
	return os.Remove(out)
}
