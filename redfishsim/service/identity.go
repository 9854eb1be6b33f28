package service

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"fmt"
	"net"
	"regexp"
	"strings"

	"github.com/google/uuid"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/rawjson"
)

// identity derives a BMC's own serial numbers, UUIDs and MAC addresses from the
// labels that its model has in their place. Equal labels give equal results, so
// resources that agree in a capture agree in each copy of it.
type identity struct {
	machine string
	// boards sets apart the labels, in lower case, of the boards that were replaced. It is never changed.
	boards map[string]string
}

func newIdentity(seed int64, name string) identity {
	return identity{machine: fmt.Sprintf("%d %q", seed, name)}
}

func (id identity) digest(kind, label string) []byte {
	label = strings.ToLower(label)
	sum := sha256.Sum256([]byte(id.machine + id.boards[label] + kind + label))
	return sum[:]
}

func (id identity) uuid(label string) string {
	return uuid.NewSHA1(uuid.NameSpaceOID, id.digest("uuid", label)).String()
}

func (id identity) serial(label string) string {
	return base32.HexEncoding.EncodeToString(id.digest("serial", label))[:12]
}

func (id identity) mac(label string) string {
	address := net.HardwareAddr(id.digest("mac", label)[:6])
	address[0] = address[0]&^0x01 | 0x02 // Unicast and locally administered, so it is no vendor's.
	return address.String()
}

// durableName keeps the label's layout and its first digit, which names the format.
func (id identity) durableName(label string) string {
	digits, name := fmt.Sprintf("%X", id.digest("durable", label)), []byte(label)
	for i := 1; i < len(name); i++ {
		if name[i] != ':' && name[i] != '-' {
			name[i] = digits[i]
		}
	}
	return string(name)
}

type derivation func(id identity, label string) string

// personalProperties says how to derive each property that identifies hardware.
var personalProperties = map[string]derivation{
	"UUID":                       identity.uuid,
	"ServiceEntryPointUUID":      identity.uuid,
	"SerialNumber":               identity.serial,
	"ServiceTag":                 identity.serial,
	"ChassisServiceTag":          identity.serial,
	"MACAddress":                 identity.mac,
	"MacAddress":                 identity.mac,
	"ManagerMACAddress":          identity.mac,
	"PermanentMACAddress":        identity.mac,
	"AssociatedMACAddresses":     identity.mac,
	"AssociatedNetworkAddresses": identity.mac,
}

// personalPatterns covers the names that vendors make up. The value must fit as
// well, since a switch such as ShowSerialNumber has the same kind of name.
var personalPatterns = []struct {
	inName string
	value  *regexp.Regexp
	derive derivation
}{
	{"serialnumber", regexp.MustCompile(`\d`), identity.serial},
	{"servicetag", regexp.MustCompile(`\d`), identity.serial},
	{"mac", regexp.MustCompile(`^[[:xdigit:]]{2}(:[[:xdigit:]]{2}){5}$`), identity.mac},
	{"uuid", regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`), identity.uuid},
	{"durablename", regexp.MustCompile(`^[[:xdigit:]:-]{16,64}$`), identity.durableName},
}

// derivationOf returns nil for a property that is the same on every BMC.
func derivationOf(name string, value any) derivation {
	label, _ := value.(string)
	if label == "" {
		return nil
	}
	derive := personalProperties[name]
	if derive == nil && !strings.Contains(name, "@") { // An annotation is about a property.
		name = strings.ReplaceAll(strings.ToLower(name), " ", "")
		for _, pattern := range personalPatterns {
			if derive == nil && strings.Contains(name, pattern.inName) && pattern.value.MatchString(label) {
				derive = pattern.derive
			}
		}
	}
	if derive == nil || capture.IsPlaceholder(label) {
		return nil
	}
	return derive
}

// personalize returns a deep copy of a model's resource as this BMC's own.
func (id identity) personalize(resource document.Object) document.Object {
	return document.Rewrite(resource, func(name string, value any) (any, bool) {
		if derive := derivationOf(name, value); derive != nil {
			return derive(id, value.(string)), true
		}
		if text, isText := value.(json.RawMessage); isText {
			return json.RawMessage(id.personalizeText(text)), true
		}
		return nil, false
	})
}

// personalizeText is personalize for compact JSON. It returns text itself if there is nothing to change.
func (id identity) personalizeText(text []byte) []byte {
	return rawjson.Rewrite(text, func(s rawjson.String) []byte {
		if derive := derivationOf(s.Property(), s.Text); derive != nil && !s.IsName {
			return rawjson.Quote(derive(id, s.Text))
		}
		return nil
	})
}

// isPersonal reports whether a property differs from one BMC to the next.
func isPersonal(name string, value any) bool {
	switch value := value.(type) {
	case document.Object:
		for name, inner := range value {
			if isPersonal(name, inner) {
				return true
			}
		}
	case json.RawMessage:
		return true // It may be.
	case []any:
		for _, item := range value {
			if isPersonal(name, item) {
				return true
			}
		}
	}
	return derivationOf(name, value) != nil
}
