package lab

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// timedOutput is a [Process] that knows when it printed each line.
type timedOutput interface {
	Lines(most int) []supervise.Line
}

// LogLines returns the last lines of each replica and actor, up to so many of each, with the times at which they were printed.
func (l *Lab) LogLines(most int) (lines []history.LogLine) {
	for _, run := range slices.Concat(l.runs, l.actorRuns()) {
		if process, ok := run.Process.(timedOutput); ok {
			for _, line := range process.Lines(most) {
				lines = append(lines, history.LogLine{Sender: run.sender, Time: line.Time, Text: line.Text})
			}
		}
	}
	return lines
}

// logReader gathers the lines that processes print, for the log subject.
type logReader struct {
	lines []history.LogLine
	// read is how much of each process's output is in lines. It is negative once nothing more can come.
	read map[*run]int
	gaps []string
}

// addEvidence reads what is new. A line is dated just before the history that first has it, and so before the step that follows.
func (r *logReader) addEvidence(h *history.History, runs []*run) {
	if r.read == nil {
		r.read = map[*run]int{}
	}
	for _, process := range runs {
		if r.read[process] >= 0 {
			r.follow(process, h.Taken.Add(-time.Nanosecond))
		}
	}
	h.Logs, h.Gaps = slices.Clip(r.lines), append(h.Gaps, r.gaps...)
}

func (r *logReader) follow(process *run, now time.Time) {
	ended, output := !process.isRunning(), process.Output()
	if len(output) >= supervise.TailBytes {
		r.gaps = append(r.gaps, fmt.Sprintf("%s printed more than the %d MiB that the lab follows", process.sender, supervise.TailBytes>>20))
		r.read[process] = -1
		return
	}
	for line := range strings.Lines(output[min(r.read[process], len(output)):]) {
		text, complete := strings.CutSuffix(line, "\n")
		if complete || ended {
			r.read[process] += len(line)
			// A copy, so that the line does not keep the whole output alive.
			r.lines = append(r.lines, history.LogLine{Sender: process.sender, Time: now, Text: strings.Clone(text)})
		}
	}
	if ended {
		r.read[process] = -1
	}
}
