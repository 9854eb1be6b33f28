package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/hack/mutants/selector"
)

const harnessPackage = "./e2e/cmd/bmclab"

// sample draws some of the mutants. The same seed and list give the same ones.
func sample(mutants []mutant, size int, seed int64) (drawn []mutant) {
	for _, i := range rand.New(rand.NewPCG(uint64(seed), 0)).Perm(len(mutants))[:min(size, len(mutants))] {
		drawn = append(drawn, mutants[i])
	}
	return drawn
}

// exploreEach measures how many mutants `bmclab explore` catches with no scenario's help. One that survives is no error.
func exploreEach(ctx context.Context, t labTester, mutants []mutant, o options, out io.Writer) error {
	harness, err := builder{dir: t.dir}.compile(ctx, harnessPackage, nil)
	if err != nil {
		return fmt.Errorf("building %s: %w", harnessPackage, err)
	}
	caught := 0
	for _, m := range mutants {
		began := time.Now()
		rule, err := t.exploreOne(ctx, harness, m.Name, o)
		if err != nil {
			return fmt.Errorf("exploring %s: %w", m.Name, err)
		}
		verdict := "survived"
		if rule != "" {
			caught, verdict = caught+1, "caught"
		}
		fmt.Fprintf(out, "%-8s  %3.0fs %s %s\n", verdict, time.Since(began).Seconds(), m.Name, rule)
	}
	fmt.Fprintf(out, "%d of %d mutants were caught within %s each\n", caught, len(mutants), o.explore)
	return nil
}

// exploreOne returns the first line of the first finding, or nothing. The time counts from the start of the command.
func (t labTester) exploreOne(ctx context.Context, harness, name string, o options) (found string, err error) {
	limited, stop := context.WithTimeout(ctx, o.explore)
	defer stop()
	command := exec.CommandContext(limited, harness, "explore", "--for", o.explore.String(), "--seed", strconv.FormatInt(o.seed, 10),
		"--parallel", strconv.Itoa(o.parallel), "--operator", cmp.Or(t.programs.own[name], t.programs.shared), "--out", filepath.Join(t.dir, "explored", name))
	command.Env, command.Stderr = append(os.Environ(), selector.MutantVariable+"="+name), &strings.Builder{}
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	output, err := command.StdoutPipe()
	if err = errors.Join(err, command.Start()); err != nil {
		return "", err
	}
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "Found ") {
			stop()
		} else if finding, ok := strings.CutPrefix(lines.Text(), "FINDING "); ok && found == "" {
			found = finding
		}
	}
	if err := command.Wait(); err != nil && limited.Err() == nil {
		return "", fmt.Errorf("%w: %s", err, command.Stderr)
	}
	return found, ctx.Err()
}
