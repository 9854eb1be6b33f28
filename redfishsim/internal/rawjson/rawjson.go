// Package rawjson reads and edits JSON as text. Decoded, dense JSON takes over
// thirty times its size, and loses the order of its properties.
//
// Every function expects what [json.Compact] has written.
package rawjson

import (
	"bytes"
	"encoding/json"
	"iter"
)

// Properties yields the name and the text of each property of an object.
func Properties(object []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for at := 1; at < len(object) && object[0] == '{' && object[at] == '"'; {
			colon := endOfString(object, at)
			end := endOfValue(object, colon+1)
			if !yield(Text(object[at:colon]), object[colon+1:end]) {
				return
			}
			at = end + 1
		}
	}
}

// Text returns the string that value spells, or "" if it is of another type.
func Text(value []byte) (text string) {
	if len(value) < 2 || value[0] != '"' {
		return ""
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return string(value[1 : len(value)-1])
	}
	_ = json.Unmarshal(value, &text) // It is known to be a string.
	return text
}

// Quote returns text as a JSON string.
func Quote(text string) []byte {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string can always be encoded.
	return bytes.TrimSuffix(quoted.Bytes(), []byte("\n"))
}

// Measure returns the number of values in text, and how deep they are nested.
// An empty object or array counts as two.
func Measure(text []byte) (values, deepest int) {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at = endOfString(text, at) - 1
		case ',':
			values++
		case '{', '[':
			values, depth = values+1, depth+1
			deepest = max(deepest, depth)
		case '}', ']':
			depth--
		}
	}
	return values + 1, deepest
}

// String is one string in a JSON text.
type String struct {
	// Path names the properties that it lies in, outermost first. It must not be kept.
	Path []string
	Text string
	// IsName is set for the name of a property.
	IsName bool
}

// Property returns the name of the innermost property that s lies in.
func (s String) Property() string {
	if len(s.Path) == 0 {
		return ""
	}
	return s.Path[len(s.Path)-1]
}

// Rewrite returns text with each string replaced by the JSON that replace
// returns for it, unless that is nil. If nothing is replaced, nothing is copied.
func Rewrite(text []byte, replace func(String) []byte) []byte {
	var rewritten []byte
	var path []string
	copied := 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '{':
			path = append(path, "")
		case '}':
			path = path[:len(path)-1]
		case '"':
			end := endOfString(text, at)
			s := String{Path: path, Text: Text(text[at:end]), IsName: end < len(text) && text[end] == ':'}
			if s.IsName {
				path[len(path)-1], s.Path = s.Text, path[:len(path)-1]
			}
			if replacement := replace(s); replacement != nil {
				if rewritten == nil {
					rewritten = make([]byte, 0, len(text)+len(replacement))
				}
				rewritten, copied = append(append(rewritten, text[copied:at]...), replacement...), end
			}
			at = end - 1
		}
	}
	if rewritten == nil {
		return text
	}
	return append(rewritten, text[copied:]...)
}

// Values calls visit for each string in text that is not the name of a property.
func Values(text []byte, visit func(String)) {
	Rewrite(text, func(s String) []byte {
		if !s.IsName {
			visit(s)
		}
		return nil
	})
}

// endOfString returns the index after the string whose opening quote is at start.
func endOfString(text []byte, start int) int {
	at := start + 1
	for ; text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return at + 1
}

// endOfValue returns the index of the comma or bracket after the value at start.
func endOfValue(text []byte, start int) int {
	depth := 0
	for at := start; ; at++ {
		switch mark := text[at]; {
		case mark == '"':
			at = endOfString(text, at) - 1
		case mark == '{' || mark == '[':
			depth++
		case depth == 0 && (mark == ',' || mark == '}'):
			return at
		case mark == '}' || mark == ']':
			depth--
		}
	}
}
