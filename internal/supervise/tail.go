package supervise

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// TailBytes is how much of a program's output a [Tail] keeps.
const TailBytes = 8 << 20

// Tail keeps the end of a program's output. The zero value is ready, and safe for concurrent use.
type Tail struct {
	mu   sync.Mutex // guards text
	text []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	if excess := len(t.text) - TailBytes; excess > 0 {
		t.text = t.text[excess:]
	}
	return len(p), nil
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
