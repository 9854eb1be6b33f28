package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/bmclab-dev/bmclab/e2e/internal/explore"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

// progressInterval is the time between the lines that stay, as in a CI log. A terminal also has one that is kept up to date.
const progressInterval = 30 * time.Second

// exploreProgress is the [explore.Observer] of the terminal.
type exploreProgress struct {
	console *report.Console
	// planned is the time for exploring, and shrinkFor that for each finding.
	planned, shrinkFor time.Duration
	// operator are the flags that a finding is to be run with.
	operator []string
	printed  time.Duration
	// shrinking is the last line that said how far a finding has been shrunk.
	shrinking string
}

func (p *exploreProgress) printf(format string, args ...any) {
	for line := range strings.Lines(fmt.Sprintf(format, args...)) {
		fmt.Fprint(p.console, line)
	}
}

func (p *exploreProgress) RunEnded(r explore.Report) {
	line := fmt.Sprintf("%s of %s: %d run(s), %d finding(s)", min(r.Explored, p.planned).Round(time.Second), p.planned, r.Runs, len(r.Findings))
	if r.Explored-p.printed >= progressInterval {
		p.printed = r.Explored
		p.printf("%s\n", line)
	}
	p.console.Waiting(line)
}

func (p *exploreProgress) Found(f explore.Finding) {
	next := fmt.Sprintf("Shrinking it, for up to %s.", p.shrinkFor)
	if f.Deferred {
		next = "It is shrunk at the end."
	}
	p.printf("Found a breach of %s in %d step(s), and saved it as %s. %s\n", f.Rule, f.Steps, plaintext.Line(f.File), next)
}

func (p *exploreProgress) Shrinking(f explore.Finding) {
	// A simpler world leaves the steps as they were.
	if line := fmt.Sprintf("%s: shrinking, now %d step(s)\n", plaintext.Line(f.File), f.Steps); line != p.shrinking {
		p.shrinking = line
		p.printf("%s", line)
	}
}

func (p *exploreProgress) Finished(f explore.Finding) {
	p.printf("%s: %s\n", plaintext.Line(f.File), describeFile(f))
	if f.OutOfTime {
		p.printf("  Its shrinking ran out of time; a longer --shrink-for may make it smaller.\n")
	}
}

func describeFile(f explore.Finding) string {
	if f.Tries == 0 {
		return fmt.Sprintf("%d step(s), not run again yet, and perhaps not fully shrunk", f.Steps)
	}
	return fmt.Sprintf("%d step(s), which fail for this reason in %d of %d runs", f.Steps, f.Reproduced, f.Tries)
}

func (p *exploreProgress) summary(r explore.Report) {
	if r.Runs > 0 {
		p.printf("\nCovered\n")
		p.printCounts("actions", r.Coverage.Actions)
		p.printCounts("faults that fired", r.Coverage.Faults)
		for _, kind := range slices.Sorted(maps.Keys(r.Coverage.States)) {
			p.printCounts(kind+", runs by state or reason", r.Coverage.States[kind])
		}
	}
	for _, f := range harmFirst(r.Findings) {
		p.printf("\nFINDING %s: %s\n", f.Rule, plaintext.Block(f.Message))
		p.printf("  %s: %s. %d explored run(s) showed it.\n", plaintext.Line(f.File), describeFile(*f), f.Runs)
		p.printf("  Evidence: %s\n  Rerun with: %s\n", plaintext.Line(f.Evidence), p.rerun(f))
	}
	if r.Inconclusive > 0 {
		p.printf("\n%d run(s) were inconclusive; the first for %s\n", r.Inconclusive, plaintext.Line(r.Doubt))
	}
	p.printf("\n%d run(s) in %s, %d finding(s)\n", r.Runs, r.Explored.Round(time.Second), len(r.Findings))
}

func (p *exploreProgress) rerun(f *explore.Finding) string {
	return shellLine(slices.Concat([]string{os.Args[0], "run", f.File, "--seed", strconv.FormatInt(f.Seed, 10)}, p.operator))
}

// writeReport puts all the findings of this exploration into one page, beside their files.
func (p *exploreProgress) writeReport(findings []*explore.Finding) error {
	if len(findings) == 0 {
		return nil
	}
	var results []report.Result
	for _, f := range harmFirst(findings) {
		result := f.Result()
		result.Rerun = p.rerun(f)
		result.Background = fmt.Sprintf("A finding of bmclab explore, which %d explored run(s) showed. Its file has %s.", f.Runs, describeFile(*f))
		results = append(results, result)
	}
	var page bytes.Buffer
	path := filepath.Join(filepath.Dir(findings[0].File), "report.html")
	if err := errors.Join(report.WriteHTML(&page, results), renameio.WriteFile(path, page.Bytes(), 0o644)); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	p.printf("The findings are shown in %s\n", plaintext.Line(path))
	return nil
}

// harmFirst puts the findings that were shrunk at once before the lesser ones, of which an operator may have many.
func harmFirst(findings []*explore.Finding) []*explore.Finding {
	var harm, lesser []*explore.Finding
	for _, f := range findings {
		if f.Deferred {
			lesser = append(lesser, f)
		} else {
			harm = append(harm, f)
		}
	}
	return append(harm, lesser...)
}

// printCounts lists names with their counts, and then those that never came.
func (p *exploreProgress) printCounts(heading string, counts map[string]int) {
	var some, never []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if counts[name] > 0 {
			some = append(some, fmt.Sprintf("%s %d", plaintext.Line(name), counts[name]))
		} else {
			never = append(never, name)
		}
	}
	if some == nil {
		some = []string{"none"}
	}
	if p.printList("  "+plaintext.Line(heading), some); never != nil {
		p.printList("    never", never)
	}
}

func (p *exploreProgress) printList(heading string, items []string) {
	const width = 120
	line := heading + ":"
	for _, item := range items {
		if len(line)+len(item) > width {
			p.printf("%s\n", line)
			line = "   "
		}
		line += " " + item + ","
	}
	p.printf("%s\n", strings.TrimSuffix(line, ","))
}
