package supervise

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"
)

// TailBytes is how much of a program's output a [Tail] keeps.
const TailBytes = 8 << 20

// Tail keeps the end of a program's output. The zero value is ready, and safe for concurrent use.
type Tail struct {
	mu   sync.Mutex // guards the fields below
	text []byte
	// ends has a time for each line that ends in text.
	ends []time.Time
}

// Line is a line of output, without its end, with the time at which it was complete.
type Line struct {
	Time time.Time
	Text string
}

func (t *Tail) Write(p []byte) (int, error) {
	t.AddAt(time.Now(), p)
	return len(p), nil
}

// AddAt adds output that was printed earlier.
func (t *Tail) AddAt(printed time.Time, p []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	for range bytes.Count(p, newline) {
		t.ends = append(t.ends, printed)
	}
	if excess := len(t.text) - TailBytes; excess > 0 {
		t.text, t.ends = t.text[excess:], t.ends[bytes.Count(t.text[:excess], newline):]
	}
}

var newline = []byte("\n")

// Lines returns the last complete lines, up to so many.
func (t *Tail) Lines(most int) []Line {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := make([]Line, min(most, len(t.ends)))
	end := bytes.LastIndexByte(t.text, '\n')
	for back := 1; back <= len(lines); back++ {
		start := bytes.LastIndexByte(t.text[:end], '\n')
		lines[len(lines)-back], end = Line{t.ends[len(t.ends)-back], string(t.text[start+1 : end])}, start
	}
	return lines
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}

// Excerpt returns the first and the last lines of some output, indented to stand under a message.
// A program that rejects a flag says so first, and then prints its whole usage.
func Excerpt(output string) string {
	const first, last = 3, 10
	lines := strings.Split(cmp.Or(strings.TrimSpace(output), "(nothing)"), "\n")
	if len(lines) > first+last {
		lines = slices.Replace(lines, first, len(lines)-last, "...")
	}
	return "    " + strings.Join(lines, "\n    ")
}
