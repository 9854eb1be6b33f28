package scenario

import (
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
)

// BMCValues are what ${bmc.NAME.FIELD} can stand for.
type BMCValues struct {
	IP                                    string
	Port                                  int
	Scheme, MAC, UUID, Username, Password string
}

const indexPlaceholder = "${index}"

var (
	placeholder       = regexp.MustCompile(`\$\{bmc\.([^}]*?)(?:\.([^.}]*))?\}`)
	placeholderFields = []string{"url", "ip", "port", "scheme", "mac", "uuid", "UUID", "username", "password"}
)

func (v BMCValues) field(name string) any {
	return map[string]any{
		"url": v.Scheme + "://" + net.JoinHostPort(v.IP, strconv.Itoa(v.Port)), "ip": v.IP, "port": int64(v.Port), "scheme": v.Scheme, "mac": v.MAC,
		"uuid": v.UUID, "UUID": strings.ToUpper(v.UUID), "username": v.Username, "password": v.Password,
	}[name]
}

// Expand returns a copy of an object with its placeholders filled in.
// A value that is one whole placeholder takes that placeholder's type.
func Expand(object map[string]any, bmcs map[string]BMCValues) map[string]any {
	expanded := make(map[string]any, len(object))
	for key, value := range object {
		expanded[key] = expandValue(value, bmcs)
	}
	return expanded
}

func expandValue(value any, bmcs map[string]BMCValues) any {
	switch value := value.(type) {
	case map[string]any:
		return Expand(value, bmcs)
	case []any:
		expanded := make([]any, len(value))
		for i, item := range value {
			expanded[i] = expandValue(item, bmcs)
		}
		return expanded
	case string:
		if match := placeholder.FindStringSubmatch(value); match != nil && match[0] == value {
			return bmcs[match[1]].field(match[2])
		}
		return ExpandText(value, bmcs)
	default:
		return value
	}
}

// ExpandText fills in the placeholders of a text.
func ExpandText(text string, bmcs map[string]BMCValues) string {
	return placeholder.ReplaceAllStringFunc(text, func(one string) string {
		match := placeholder.FindStringSubmatch(one)
		return fmt.Sprint(bmcs[match[1]].field(match[2]))
	})
}
