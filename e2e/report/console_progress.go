package report

import (
	"fmt"
	"io"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
)

// progressInterval is the time between the lines of progress that stay, as in a CI log.
const progressInterval = 30 * time.Second

// progress is how far a run of many scenarios is.
type progress struct {
	// log gets the lines that stay.
	log                  io.Writer
	planned, done, unmet int
	began, logged        time.Time
}

// Plan starts to count towards so many runs. A terminal shows it on the line that is replaced.
// Otherwise log gets a line every half minute, so that the console's own lines stay as scripts know them.
func (c *Console) Plan(runs int, log io.Writer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.progress = progress{log: log, planned: runs, began: time.Now(), logged: time.Now()}
}

func (p *progress) String() string {
	text := fmt.Sprintf("%d of %d done", p.done, p.planned)
	if p.unmet > 0 {
		text += fmt.Sprintf(", %d did not pass", p.unmet)
	}
	// The first runs pay for the control planes, and would make the rest look long.
	const enough = 10
	if p.done >= enough && p.done < p.planned {
		left := time.Since(p.began) / time.Duration(p.done) * time.Duration(p.planned-p.done)
		text += fmt.Sprintf(", about %s left", left.Round(5*time.Second))
	}
	return text
}

func (c *Console) count(result Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := &c.progress
	if p.done++; result.Verdict != check.Pass && result.Verdict != check.Skipped {
		p.unmet++
	}
	if !c.terminal && p.done < p.planned && time.Since(p.logged) >= progressInterval {
		p.logged = time.Now()
		fmt.Fprintf(p.log, "bmclab: %s\n", p)
	}
}

// progressPrefix is empty unless several runs are planned.
func (c *Console) progressPrefix() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.progress.planned < 2 {
		return ""
	}
	return "[" + c.progress.String() + "] "
}
