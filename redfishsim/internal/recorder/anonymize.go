package recorder

import (
	"crypto/rand"
	"crypto/sha3"
	"fmt"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/rawjson"
)

var (
	// serialName and hostName match the properties whose whole value identifies a machine or its site.
	serialName = regexp.MustCompile(`(?i)serial[ _-]?(number|num|no)|serial$|(service|svc|asset)[ _-]?tag|servicecode|` +
		`ppid|nodeid|durablename|guid|uuid|ww[np]?n|eui|iqn|initiatorname|fingerprint|engineid|duid|mac[ _-]?addr|^mac$`)
	hostName = regexp.MustCompile(`(?i)host_?name|fqdn|domain_?name|dnsracname|` +
		`servername|commonname|alternativenames|ntp(servers|\d)$`)
	switchValue = regexp.MustCompile(`(?i)^((en|dis)abled?|on|off|yes|no|true|false|auto|localhost)$`)
	// versionName matches properties whose four dotted numbers are no address.
	versionName = regexp.MustCompile(`(?i)version|revision|firmware|mask|^(@odata\.\w+|id|target)$`)
	addressName = regexp.MustCompile(`(?i)address|gateway|server`)

	dotted  = regexp.MustCompile(`\d+(\.\d+){3,}`)
	hexRun  = regexp.MustCompile(`[[:xdigit:]]*(:[[:xdigit:]]*){2,}|[[:xdigit:]]{2}(-[[:xdigit:]]{2}){5}\b`)
	hexPair = regexp.MustCompile(`[[:xdigit:]]{2}([:-][[:xdigit:]]{2}){5,}$`)
	uuids   = regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)
	hexOnly = regexp.MustCompile(`^[[:xdigit:]:-]+$`)
)

// anonymizer gives each identifying value a stand-in of the same shape, the same wherever it appears.
type anonymizer struct {
	// key is random and forgotten, so that nobody can test a guess against a stand-in.
	key string
	// names are the serial numbers and host names that have been found.
	names    map[string]bool
	replacer *strings.Replacer
	// versions look like IPv4 addresses, but are known as versions.
	versions map[string]bool
	// addresses numbers the IP addresses, from 1.
	addresses map[netip.Addr]int
}

// anonymize replaces what identifies the machine, in the replies and in their URIs.
func (r *Recorder) anonymize() {
	a := &anonymizer{
		key: rand.Text(), names: map[string]bool{}, versions: map[string]bool{}, addresses: map[netip.Addr]int{},
	}
	if host := r.client.origin.Hostname(); !dotted.MatchString(host) && !strings.Contains(host, ":") {
		a.remember(host)
	}
	for _, got := range r.replies {
		if got.isJSON && !got.isReference() {
			rawjson.Values(got.body, a.collect)
		}
	}
	a.replacer = newReplacer(slices.Collect(maps.Keys(a.names)), a.disguise)
	for _, got := range r.replies {
		switch got.uri = a.text(got.uri); {
		case got.isReference():
			got.body = replaceInStrings(got.body, a.replacer)
		case got.isJSON:
			got.body = rawjson.Rewrite(got.body, a.replace)
		default:
			got.body = []byte(a.text(string(got.body)))
		}
	}
}

// identifies reports whether the whole of a string is a serial number or a host name.
func identifies(s rawjson.String) bool {
	name := s.Property()
	if s.IsName || name == "" || settingName.MatchString(name) {
		return false
	}
	if _, err := netip.ParseAddr(s.Text); err == nil && !hexPair.MatchString(s.Text) {
		return false
	}
	return (serialName.MatchString(name) || hostName.MatchString(name)) &&
		!capture.IsPlaceholder(s.Text) && !switchValue.MatchString(s.Text)
}

func (a *anonymizer) collect(s rawjson.String) {
	const most = 100_000
	if len(a.names)+len(a.versions) > most {
		return
	}
	if identifies(s) {
		a.remember(strings.TrimSpace(s.Text))
	}
	for _, number := range dotted.FindAllString(s.Text, 8) {
		if addressName.MatchString(s.Property()) && !versionName.MatchString(s.Property()) {
			a.versions[number] = false
		} else if _, known := a.versions[number]; !known && versionName.MatchString(s.Property()) {
			a.versions[number] = true
		}
	}
}

// remember keeps a name to look for in other text, unless it could be an ordinary word or a small number.
func (a *anonymizer) remember(name string) {
	const shortest, longest = 6, 253
	if len(name) < shortest || len(name) > longest || !strings.ContainsAny(name, "0123456789.-") {
		return
	}
	if hexPair.MatchString(name) || uuids.MatchString(name) { // These are found by shape, unless they are run together.
		name = strings.NewReplacer(":", "", "-", "").Replace(name)
	}
	a.names[name], a.names[strings.ToLower(name)], a.names[strings.ToUpper(name)] = true, true, true
}

func (a *anonymizer) replace(s rawjson.String) []byte {
	var replaced string
	switch name := s.Property(); {
	case s.IsName && !strings.ContainsAny(s.Text, "0123456789"):
		return nil
	case !s.IsName && (name == "@odata.type" || name == "MessageId"):
		return nil
	case !s.IsName && strings.Contains(s.Text, "-----BEGIN CERTIFICATE"):
		return []byte("null") // It names the machine, and cannot be edited.
	case identifies(s):
		replaced = a.disguise(s.Text)
	default:
		replaced = a.text(s.Text)
	}
	if replaced == s.Text {
		return nil
	}
	return rawjson.Quote(replaced)
}

// text replaces the identities inside any text.
func (a *anonymizer) text(text string) string {
	text = a.replacer.Replace(text)
	if !strings.ContainsAny(text, ":-.") {
		return text
	}
	text = uuids.ReplaceAllStringFunc(text, a.disguise)
	text = hexRun.ReplaceAllStringFunc(text, func(run string) string {
		if at := hexPair.FindStringIndex(run); at != nil && !strings.Contains(run, "::") {
			return run[:at[0]] + a.disguise(run[at[0]:])
		}
		return a.address(run)
	})
	return dotted.ReplaceAllStringFunc(text, func(number string) string {
		if a.versions[number] {
			return number
		}
		return a.address(number)
	})
}

// address returns a stand-in from the ranges for tests and documents, if text is the IP address of a host.
func (a *anonymizer) address(text string) string {
	real, err := netip.ParseAddr(text)
	isMask := real.Is4() && real.As4()[0] == 255
	if err != nil || isMask || !real.IsGlobalUnicast() && !real.IsLinkLocalUnicast() || len(text) < len("1.1.1.1") || text[0] == ':' {
		return text
	}
	const most = 1<<16 - 1 // Any more share the number 0.
	if a.addresses[real] == 0 && len(a.addresses) < most {
		a.addresses[real] = len(a.addresses) + 1
	}
	switch number := a.addresses[real]; {
	case real.Is4():
		return fmt.Sprintf("198.18.%d.%d", number>>8, number&0xff)
	case real.IsLinkLocalUnicast():
		return fmt.Sprintf("fe80::%x", number)
	default:
		return fmt.Sprintf("2001:db8::%x", number)
	}
}

// disguise replaces each letter and digit. Spellings of a value that differ only in case and separators stay alike.
func (a *anonymizer) disguise(value string) string {
	if capture.IsPlaceholder(value) {
		return value
	}
	isPart := func(r rune) bool { return '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' && r < 0x80 }
	bare := strings.ToLower(strings.Join(strings.FieldsFunc(value, func(r rune) bool { return !isPart(r) }), ""))
	noise := sha3.SumSHAKE128([]byte(a.key+bare), len(bare))
	letters := "abcdefghijklmnopqrstuvwxyz"
	if hexOnly.MatchString(bare) {
		letters = letters[:6]
	}
	next := -1
	return strings.Map(func(r rune) rune {
		if !isPart(r) {
			return r
		}
		next++
		switch n := int(noise[next]); {
		case next == 1 && len(bare) == len("a1b2c3d4e5f6") && len(letters) == 6:
			return '2' // A MAC address becomes unicast and locally administered.
		case r <= '9':
			return rune('0' + n%10)
		case r <= 'Z':
			return rune(letters[n%len(letters)]) - 'a' + 'A'
		default:
			return rune(letters[n%len(letters)])
		}
	}, value)
}
