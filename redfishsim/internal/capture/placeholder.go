package capture

import (
	"regexp"
	"strings"
)

var placeholder = regexp.MustCompile(`(?i)^([0:.-]*|[f:-]{12,}|n/?a|none|null|unknown|empty|no ?dimm|unavailable|` +
	`not ?(specified|available|applicable|present|provided|installed)|default string|to be filled by.*)$`)

// IsPlaceholder reports whether text stands where firmware has no serial number, UUID or address to give.
func IsPlaceholder(text string) bool { return placeholder.MatchString(strings.TrimSpace(text)) }
