package supervise

import (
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

// LastLines returns the end of some output, indented to stand under a message.
func LastLines(output string, lines int) string {
	text := strings.TrimSpace(output)
	if text == "" {
		return "    (no output)"
	}
	all := strings.Split(text, "\n")
	return "    " + strings.Join(all[max(0, len(all)-lines):], "\n    ")
}
