package service

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

const redacted = "[redacted]"

var (
	// secretName errs on the side of hiding, since a client may misspell a
	// property or use a vendor's own.
	secretName = regexp.MustCompile(`(?i)pass(w|phrase|$)|pwd|token|secret|credential|authorization|community|key$|^httpheaders$`)
	// policyName matches settings about passwords, which are no secret.
	policyName = regexp.MustCompile(`^(PasswordChangeRequired|M(in|ax)PasswordLength|PasswordName)$`)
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
		if s.model.isSecret(name) {
			return redacted, true
		}
		if text, ok := value.(string); ok {
			return redactURL(text), true
		}
		return nil, false
	})))
}

// redactURL hides the credentials and the query of anything like a URL. It does
// not parse, since a password is just what makes a URL malformed.
func redactURL(text string) string {
	scheme, rest, isURL := strings.Cut(text, "//")
	if !isURL {
		return text
	}
	rest, query, hasQuery := strings.Cut(rest, "?")
	if strings.Contains(query, "@") {
		return scheme + "//" + redacted // The question mark may be part of a password.
	}
	if at := strings.LastIndex(rest, "@"); at >= 0 {
		rest = redacted + rest[at:]
	}
	if hasQuery {
		rest += "?" + redacted
	}
	return scheme + "//" + rest
}

func (m *Model) isSecret(name string) bool {
	return m.secrets[name] || secretName.MatchString(name) && !policyName.MatchString(name)
}
