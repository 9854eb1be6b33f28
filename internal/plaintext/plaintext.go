// Package plaintext makes text from scenarios, BMCs and logs safe to show. Such
// text must not steer a terminal, reorder what is around it, or forge a line.
package plaintext

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// indent sets a continuation line apart from the lines that bmclab writes itself.
const indent = "    "

// isSafe reports whether a character only stands for itself. The two joiners are part of ordinary words in some scripts.
func isSafe(r rune) bool {
	const nonJoiner, joiner = '\u200c', '\u200d'
	return ' ' <= r && r <= '~' || r == nonJoiner || r == joiner || !unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Line puts text on one line. A newline becomes \n, a tab a space, and any other unsafe character U+FFFD.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case !isSafe(r):
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\n", `\n`))
}

// Block is [Line] for text that is meant to have several lines. Every line after the first is indented.
func Block(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		if lines[i] = Line(line); i > 0 && !strings.HasPrefix(line, indent) {
			lines[i] = indent + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}

// WriteJSON writes a value and a newline, all on one line if there is no indent.
// Unsafe characters are escaped, which leaves the meaning as it is. The encoder alone lets U+202E, among others, through.
func WriteJSON(out io.Writer, value any, indent string) error {
	encoder := json.NewEncoder(Escaping(out))
	encoder.SetIndent("", indent)
	return encoder.Encode(value)
}

// Escaping returns a writer that spells unsafe characters as JSON does. It keeps newlines and tabs, so it is
// for an encoder that escapes those inside its strings, and that writes whole characters.
func Escaping(out io.Writer) io.Writer { return escaper{out} }

type escaper struct{ out io.Writer }

func (e escaper) Write(p []byte) (int, error) {
	escaped := make([]byte, 0, len(p))
	for _, r := range string(p) {
		if r == '\n' || r == '\t' || isSafe(r) {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	if _, err := e.out.Write(escaped); err != nil {
		return 0, err
	}
	return len(p), nil
}
