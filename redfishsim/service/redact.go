package service

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

const redacted = "[redacted]"

var (
	// secretName errs on the side of hiding, since a client may misspell a
	// property or use a vendor's own.
	secretName = regexp.MustCompile(`(?i)pass(w|phrase|$)|pwd|token|secret|credential|authorization|community|key$|^httpheaders$`)
	// policyName matches settings about passwords, which are no secret.
	policyName = regexp.MustCompile(`^(PasswordChangeRequired|M(in|ax)PasswordLength|PasswordName)$`)
	// urlLike needs no scheme, since Redfish lets a parameter name the protocol.
	urlLike   = regexp.MustCompile(`(?s)//|:.*@|/.*[?#]`)
	urlScheme = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*:)?//`)
	// sessionToken matches what crypto/rand.Text returns.
	sessionToken = regexp.MustCompile(`[A-Z2-7]{26,}`)
)

// Redact returns the body of a request as JSON without its secrets, or "" if it
// has none.
func (s *Service) Redact(r *Request) string {
	if r.Body == nil {
		if r.bodySize == 0 {
			return ""
		}
		return fmt.Sprintf(`"[%d bytes that are not a JSON object within the limits]"`, r.bodySize)
	}
	return string(encode(document.Rewrite(r.Body, func(name string, value any) (any, bool) {
		if s.model.isSecret(name) || r.Op == journal.Update && strings.EqualFold(name, "Username") {
			return redacted, true
		}
		if text, ok := value.(string); ok {
			return redactURL(text), true
		}
		return nil, false
	})))
}

// Secrets returns the texts that [Service.Redact] hides for the names that they have, but for an image's user name.
func (s *Service) Secrets(r *Request) (secrets []string) {
	document.Rewrite(r.Body, func(name string, value any) (any, bool) {
		if text, isText := value.(string); isText && s.model.isSecret(name) {
			secrets = append(secrets, text)
		}
		return nil, false
	})
	return secrets
}

// RedactPath returns the path of a request without the token that a client may
// have taken for the id of its session.
func (s *Service) RedactPath(r *Request) string {
	if r.id == "" {
		return r.Path
	}
	return sessionToken.ReplaceAllString(r.Path, redacted)
}

// redactURL hides the credentials, query and fragment of anything like a URL. It
// does not parse, since a password is just what makes a URL malformed.
func redactURL(text string) string {
	if !urlLike.MatchString(text) {
		return text
	}
	scheme := urlScheme.FindString(text)
	address, tail := text[len(scheme):], ""
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		if strings.Contains(address[end:], "@") {
			return scheme + redacted // The mark may be part of a password.
		}
		address, tail = address[:end], address[end:end+1]+redacted
	}
	if at := strings.LastIndex(address, "@"); at >= 0 {
		address = redacted + address[at:]
	}
	return scheme + address + tail
}

func (m *Model) isSecret(name string) bool {
	return m.secrets[name] || secretName.MatchString(name) && !policyName.MatchString(name)
}
