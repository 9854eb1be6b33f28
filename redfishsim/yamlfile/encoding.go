package yamlfile

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// toUTF8 drops a byte-order mark, converts UTF-16 and makes every line end in LF.
func toUTF8(data []byte) ([]byte, *Problem) {
	var fallback transform.Transformer = transform.Nop
	// YAML starts with an ASCII character, so a zero byte gives away UTF-16 that has no mark.
	if len(data) >= 2 && data[0] == 0 {
		fallback = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	} else if len(data) >= 2 && data[1] == 0 {
		fallback = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(fallback), data)
	if err != nil {
		return nil, &Problem{Line: 1, Message: "cannot decode the text: " + err.Error()}
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))

	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) {
			return nil, &Problem{Line: number, Message: "the text is neither UTF-8 nor UTF-16; save the file as UTF-8"}
		}
		if bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\u00a0")) {
			return nil, &Problem{Line: number, Message: "the line is indented with a no-break space; use ordinary spaces"}
		}
	}
	return text, nil
}
