// Package glob matches text against patterns in which * stands for any run of
// characters. Unlike in path.Match, a star crosses slashes, and nothing else is
// special.
package glob

import "strings"

// Match reports whether all of text fits pattern.
func Match(pattern, text string) bool {
	literal, pattern, starred := strings.Cut(pattern, "*")
	if !starred {
		return text == literal
	}
	text, ok := strings.CutPrefix(text, literal)
	for ok {
		if literal, pattern, starred = strings.Cut(pattern, "*"); !starred {
			return strings.HasSuffix(text, literal)
		}
		_, text, ok = strings.Cut(text, literal)
	}
	return false
}
