package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

const findingsPerRule = 10

// Console prints progress as it happens, and a summary. It uses colour only on a terminal, and not if NO_COLOR is set.
type Console struct {
	out      io.Writer
	terminal bool
	colour   bool
	// brief leaves out the scenarios that pass.
	brief bool
	// parent is the console that a block is flushed to.
	parent *Console

	mu sync.Mutex // guards the fields below, and out
	// waiting means that the last line is a step in progress, to be overwritten.
	waiting  bool
	progress progress
}

// NewConsole returns a console that writes to out.
func NewConsole(out io.Writer) *Console {
	file, isFile := out.(*os.File)
	terminal := isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	return &Console{out: out, terminal: terminal, colour: terminal && os.Getenv("NO_COLOR") == ""}
}

// BeBrief leaves out the lines of the scenarios that pass or are skipped, and has the summary say which showed each promise.
// Call it before the console is used.
func (c *Console) BeBrief() { c.brief = true }

// IsBrief reports whether each scenario needs a [Console.Block], so that its lines can be left out.
func (c *Console) IsBrief() bool { return c.brief }

// Block returns a console that keeps its lines until [Console.Flush], so that those of parallel scenarios do not mix.
func (c *Console) Block() *Console {
	return &Console{out: &bytes.Buffer{}, colour: c.colour, brief: c.brief, parent: c}
}

// Flush prints the lines of a block. On any other console it does nothing.
func (c *Console) Flush() {
	if c.parent != nil {
		if lines := c.out.(*bytes.Buffer); lines.Len() > 0 {
			c.parent.printf("%s", lines.Next(lines.Len()))
		}
	}
}

// ScenarioStarted announces a scenario.
func (c *Console) ScenarioStarted(name, file string) {
	c.printf("%s (%s)\n", name, plaintext.Line(file))
}

// Waiting shows what the lab is busy with, until the next line replaces it.
func (c *Console) Waiting(what string) {
	if c.parent != nil {
		c.parent.Waiting(what)
	} else if c.terminal {
		// Wrapping is off for this line, so that it can be erased whatever its length.
		c.print(fmt.Sprintf("\x1b[?7l  ...           %s\x1b[?7h", c.progressPrefix()+plaintext.Line(what)), true)
	}
}

// StepEnded prints a step's verdict.
func (c *Console) StepEnded(step Step) {
	word := map[check.Verdict]string{check.Pass: "ok  ", check.Fail: "FAIL", check.Inconclusive: "??  "}[step.Verdict]
	c.printf("  %s %6.1fs  %s\n", c.paint(step.Verdict, word), step.Seconds, plaintext.Line(step.Title))
	if step.Verdict == check.Pass && step.Message != "" {
		c.printf("                note: %s\n", plaintext.Line(step.Message))
	}
}

// ScenarioEnded prints a scenario's verdict.
func (c *Console) ScenarioEnded(result Result) {
	cmp.Or(c.parent, c).count(result)
	if c.brief && (result.Verdict == check.Pass || result.Verdict == check.Skipped) {
		if c.parent != nil {
			c.out.(*bytes.Buffer).Reset()
		}
		return
	}
	if result.Verdict == check.Skipped {
		c.printf("%s %s: %s\n\n", c.verdict(result), result.Title(), plaintext.Line(result.SkipReason))
		return
	}
	for _, note := range result.Notes {
		c.printf("  note: %s\n", plaintext.Line(note.Message))
	}
	evidence := result.Evidence
	c.printf("%s %s in %.1fs, on %d BMC requests, %d API calls and %d object changes\n\n",
		c.verdict(result), result.Title(), result.Seconds, evidence.BMCRequests, evidence.APICalls, evidence.ObjectChanges)
}

// SweepStarted says how many points each of the clean runs has given.
func (c *Console) SweepStarted(results []Result) {
	for _, result := range results {
		switch {
		case result.Verdict == check.Pass && result.SweepPoints != nil:
			c.printf("%s: %d points to sweep\n", result.Name, len(result.SweepPoints))
		case result.Verdict == check.Pass:
			c.printf("%s: %d crash points to sweep\n", result.Name, len(result.CrashPoints))
		case result.Verdict != check.Skipped:
			c.printf("%s: not swept, since it does not pass as it is\n", result.Name)
		}
	}
	c.printf("\n")
}

// Summary explains each result that is no pass, with the command that runs it again, and counts them all.
func (c *Console) Summary(results []Result, planned int) {
	for _, result := range results {
		if result.Verdict != check.Pass && result.Verdict != check.Skipped {
			c.printf("%s %s\n%sRerun with: %s\n\n", c.verdict(result), result.Title(), result.Explain(findingsPerRule), plaintext.Line(result.Rerun))
		}
	}
	for _, result := range results {
		if result.Verdict == check.Pass && len(result.Notes) > 0 {
			c.printf("%s passed with a note, which --strict would not let it: %s\n", result.Title(), plaintext.Line(result.Notes[0].Message))
		}
	}
	if c.brief {
		c.printSkipped(results)
		c.printPromises(results)
	}
	c.printf("%s", Count(results))
	if len(results) < planned {
		c.printf(", %d not run", planned-len(results))
	}
	c.printf("\n")
}

// printSkipped gives each reason once.
func (c *Console) printSkipped(results []Result) {
	told := map[string]bool{"": true}
	for _, result := range results {
		if reason := result.SkipReason; !told[reason] {
			told[reason] = true
			skipped := namesOf(results, func(r Result) bool { return r.SkipReason == reason })
			c.printf("%s %s: %s\n", c.verdict(result), plaintext.List(skipped, mostNamed), plaintext.Line(reason))
		}
	}
}

// Write prints one message of other progress, clear of a line in progress.
func (c *Console) Write(p []byte) (int, error) {
	message := bytes.TrimRight(p, "\n")
	c.printf("%s%s", plaintext.Block(string(message)), p[len(message):])
	return len(p), nil
}

func (c *Console) printf(format string, args ...any) { c.print(fmt.Sprintf(format, args...), false) }

func (c *Console) print(text string, waiting bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waiting {
		text = "\r\x1b[K" + text
	}
	c.waiting = waiting
	fmt.Fprint(c.out, text)
}

func (c *Console) verdict(result Result) string {
	return c.paint(result.Verdict, strings.ToUpper(string(result.Verdict)))
}

func (c *Console) paint(verdict check.Verdict, text string) string {
	if !c.colour {
		return text
	}
	code := map[check.Verdict]int{check.Pass: 32, check.Fail: 31, check.Inconclusive: 33, check.Skipped: 36}[verdict]
	return fmt.Sprintf("\x1b[%dm%s\x1b[0m", code, text)
}
