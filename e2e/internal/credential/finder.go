// Package credential finds passwords and tokens in text, in the spellings that programs print them in.
package credential

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// Shortest is the length of the shortest secret that is looked for. One such as "x" would be found in every text.
const Shortest = 6

var word = regexp.MustCompile(`^[A-Za-z][a-z]{0,13}$`)

// IsWord reports whether a secret could be a plain word, such as "password", which a text may hold by chance.
func IsWord(secret string) bool { return word.MatchString(secret) }

// Finder knows some secrets. The zero value knows none.
type Finder struct {
	// spellings are by their first Shortest bytes, so that a text is read once however many there are.
	spellings map[string][]spelling
	known     map[[2]string]bool
}

type spelling struct{ text, label string }

// Add makes a secret known. The label says what it is, and the user name may be empty.
func (f *Finder) Add(username, secret, label string) {
	if len(secret) < Shortest || f.known[[2]string{username, secret}] {
		return
	}
	if f.known == nil {
		f.spellings, f.known = map[string][]spelling{}, map[[2]string]bool{}
	}
	f.known[[2]string{username, secret}] = true
	previous := ""
	for _, text := range spellingsOf(username, secret) {
		if text != previous {
			f.spellings[text[:Shortest]] = append(f.spellings[text[:Shortest]], spelling{text, label})
		}
		previous = text
	}
}

// IsEmpty reports whether no secret is known.
func (f *Finder) IsEmpty() bool { return len(f.known) == 0 }

func spellingsOf(username, secret string) []string {
	inner := func(text string) string { return text[1 : len(text)-1] }
	inJSON, _ := json.Marshal(secret) // any text can be written
	bytes := []byte(secret)
	return []string{
		secret, inner(strconv.Quote(secret)), inner(string(inJSON)), url.QueryEscape(secret),
		base64.StdEncoding.EncodeToString(bytes), base64.StdEncoding.EncodeToString([]byte(username + ":" + secret)), hex.EncodeToString(bytes),
		// These are Go's ways with the data of a Secret.
		inner(fmt.Sprintf("%d", bytes)), inner(strings.TrimPrefix(fmt.Sprintf("%#v", bytes), "[]byte")),
	}
}

// Find returns the label of the first secret in a text, and where it lies. Of two that start together, it takes the longer.
func (f *Finder) Find(text string) (label string, start, end int, found bool) {
	for start = 0; start+Shortest <= len(text); start++ {
		for _, candidate := range f.spellings[text[start:start+Shortest]] {
			if start+len(candidate.text) > end && strings.HasPrefix(text[start:], candidate.text) {
				label, end, found = candidate.label, start+len(candidate.text), true
			}
		}
		if found {
			return label, start, end, true
		}
	}
	return "", 0, 0, false
}

// Redact replaces every secret in a text.
func (f *Finder) Redact(text string) string {
	var clean strings.Builder
	for {
		_, start, end, found := f.Find(text)
		if !found {
			return clean.String() + text
		}
		clean.WriteString(text[:start] + "[redacted]")
		text = text[end:]
	}
}
