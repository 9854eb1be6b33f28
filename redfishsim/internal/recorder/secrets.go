package recorder

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/internal/rawjson"
)

const removedText = "[removed]"

// secretWords are in the names of properties that hold a secret.
const secretWords = `passw|passphrase|passcode|pwd|token|secret|credential|authorization|community|communities|privatekey|` +
	`keystring|keytab|hash|sha256|sha1v3|md5v3`

var (
	secretName = regexp.MustCompile(`(?i)` + secretWords + `|(pass|keys?|salt|psk|pin|cookie)\d*$`)
	// settingName matches the names of settings about a secret or an identity, which are none themselves.
	settingName = regexp.MustCompile(`(?i)@|(types?|protocol|algorithms?|status|state|policy|length|mode|expiration|time|` +
		`date|ur[il]|required|supported|scope|score|source|format|protection|passwordname|bypass|spin|(slot|quit|lang|hot)key)$`)
	// plainValue matches what a switch or a mask may hold, whatever it is called.
	plainValue = regexp.MustCompile(`(?i)^(\**|(en|dis)abled?|on|off|yes|no|true|false|none|auto|(un)?locked|/redfish/.*)$`)

	// secretShapes finds secrets inside any text. The first group stays.
	secretShapes = []*regexp.Regexp{
		regexp.MustCompile(`(?s)()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)`),
		regexp.MustCompile(`()\$(?:[156y]|2[aby]|argon2\w*|pbkdf2[\w-]*)\$[\w./$=,+-]{8,}`),
		regexp.MustCompile(`(?i)([?&][\w-]*(?:` + secretWords + `|key|sig)[\w-]*=)[^\s&"<]+`),
		regexp.MustCompile(`(?i)("\w*(?:` + secretWords + `|key)\w*"\s*:\s*")(?:[^"\\]|\\.)+`),
		regexp.MustCompile(`(?i)(<\w*(?:` + secretWords + `|key)\w*>)[^<]+`),
		regexp.MustCompile(`(?i)(\b(?:password|passwd|passphrase|token|secret)=)[^\s&"<]+`),
		regexp.MustCompile(`(?i)(\b(?:Authorization: *\w+|X-Auth-Token:) +)[^\s"<]+`),
	}
	urlCredentials = regexp.MustCompile(`(//)[^\s/:@"]*:[^\s"]*@`)
)

func withoutCredentials(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return urlCredentials.ReplaceAllString(text, "$1")
}

// scrubber removes secrets by their names, by their shapes, and wherever else one of them is quoted.
type scrubber struct {
	// types has the type that a registry gives each attribute.
	types map[string]string
	// values are the secrets that have been found by name.
	values map[string]bool
	quotes *strings.Replacer
	// pairName is the latest Name or AttributeName, which a Value may belong to.
	pairName string
	count    int
}

// removeSecrets edits the replies, and returns how many values it has changed.
func removeSecrets(replies []*reply, options Options) int {
	s := &scrubber{types: map[string]string{}, values: map[string]bool{}}
	for _, r := range replies {
		s.readRegistry(r)
	}
	for _, r := range replies {
		if r.isJSON && !r.isReference() {
			rawjson.Values(r.body, s.collect)
		}
	}
	basic := base64.StdEncoding.EncodeToString([]byte(options.Username + ":" + options.Password))
	quoted := append(slices.Collect(maps.Keys(s.values)), basic)
	if len(options.Password) >= 5 && !strings.EqualFold(options.Password, "password") {
		quoted = append(quoted, options.Password)
	}
	s.values[options.Password] = options.Password != ""
	s.quotes = newReplacer(quoted, func(string) string { return removedText })
	for _, r := range replies {
		switch {
		case r.isReference():
			r.body = replaceInStrings(r.body, s.quotes)
		case r.isJSON:
			r.body = rawjson.Rewrite(r.body, s.replace)
		default:
			r.body = []byte(s.clean(string(r.body)))
		}
	}
	return s.count
}

// isReference reports whether a reply is a schema or a registry of messages. Those only describe secrets and identities.
func (r *reply) isReference() bool {
	return r.property("$schema") != nil || strings.HasPrefix(rawjson.Text(r.property("@odata.type")), "#MessageRegistry.")
}

func replaceInStrings(text []byte, replacer *strings.Replacer) []byte {
	return rawjson.Rewrite(text, func(s rawjson.String) []byte {
		if replaced := replacer.Replace(s.Text); replaced != s.Text && !s.IsName {
			return rawjson.Quote(replaced)
		}
		return nil
	})
}

// newReplacer replaces the longest of the texts that fits.
func newReplacer(texts []string, with func(string) string) *strings.Replacer {
	slices.SortFunc(texts, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, text := range texts {
		pairs = append(pairs, text, with(text))
	}
	return strings.NewReplacer(pairs...)
}

func (s *scrubber) readRegistry(r *reply) {
	const longest = 16 << 20
	var entries []struct {
		AttributeName, Type string
		CurrentValue        json.RawMessage
		DefaultValue        json.RawMessage
	}
	if text := propertyOf(r.property("RegistryEntries"), "Attributes"); len(text) < longest {
		_ = json.Unmarshal(text, &entries) // The entries that do fit are still read.
	}
	for _, entry := range entries {
		if s.types[entry.AttributeName] != "Password" {
			s.types[entry.AttributeName] = entry.Type
		}
		for _, value := range [][]byte{entry.CurrentValue, entry.DefaultValue} {
			if text := rawjson.Text(value); s.isSecretName(entry.AttributeName) && !plainValue.MatchString(text) {
				s.remember(text)
			}
		}
	}
}

func (s *scrubber) isSecretName(name string) bool {
	kind := s.types[name]
	return kind == "Password" || kind != "Enumeration" && secretName.MatchString(name) && !settingName.MatchString(name)
}

// isSecret must see the strings of a reply in order.
func (s *scrubber) isSecret(text rawjson.String) bool {
	name, depth := text.Property(), len(text.Path)
	switch {
	case text.IsName || depth == 0 || isLink(name):
		return false
	case name == "Name" || name == "AttributeName":
		s.pairName = text.Text
		return false
	case name == "Value" || name == "CurrentValue" || name == "DefaultValue":
		if name = s.pairName; depth > 1 && s.isSecretName(text.Path[depth-2]) {
			name = text.Path[depth-2]
		}
	}
	return (s.isSecretName(name) || slices.Contains(text.Path, "HttpHeaders")) && !plainValue.MatchString(text.Text)
}

func (s *scrubber) collect(text rawjson.String) {
	if s.isSecret(text) {
		s.remember(text.Text)
	}
}

// remember keeps a secret that could not be an ordinary word, to find it elsewhere too.
func (s *scrubber) remember(secret string) {
	const shortest, longest, most = 8, 256, 10_000
	isWord := !strings.ContainsAny(secret, "0123456789!#$%&*+=?@^_~-") || strings.Contains(secret, "application/")
	if len(secret) >= shortest && len(secret) <= longest && !isWord && len(s.values) < most {
		s.values[secret] = true
	}
}

func (s *scrubber) replace(text rawjson.String) []byte {
	switch {
	case text.IsName:
		return nil
	case s.isSecret(text) || s.values[text.Text]:
		s.count++
		return []byte("null")
	case strings.HasPrefix(text.Text, "/") && isLink(text.Property()):
		return nil // It must go on naming its folder.
	}
	if cleaned := s.clean(text.Text); cleaned != text.Text {
		return rawjson.Quote(cleaned)
	}
	return nil
}

func (s *scrubber) clean(text string) string {
	cleaned := withoutCredentials(text)
	if strings.ContainsAny(text, `-$=":<`) {
		for _, shape := range secretShapes {
			cleaned = shape.ReplaceAllString(cleaned, "${1}"+removedText)
		}
	}
	if cleaned = s.quotes.Replace(cleaned); cleaned != text {
		s.count++
	}
	return cleaned
}
