// Package yamljson prepares JSON for a reader that takes it as YAML, as the control API does,
// and the API server with a server-side apply. Not all JSON is YAML.
package yamljson

import (
	"bytes"
	"fmt"
	"regexp"
)

// misread are the characters that JSON may hold as they are, and that YAML would refuse or take for a line break.
var misread = regexp.MustCompile(`[\x7f-\x9f\x{2028}\x{2029}\x{fffe}\x{ffff}]`)

// Escape spells out the characters of a JSON text that YAML would misread. The meaning stays the same.
func Escape(text []byte) []byte {
	return misread.ReplaceAllFunc(text, func(character []byte) []byte {
		return fmt.Appendf(nil, `\u%04x`, bytes.Runes(character)[0])
	})
}
