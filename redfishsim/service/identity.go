package service

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"net"
	"strings"

	"github.com/google/uuid"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// identity derives a BMC's own serial numbers, UUIDs and MAC addresses from the
// labels that its model has in their place. Equal labels give equal results, so
// resources that agree in a capture agree in each copy of it.
type identity string

func newIdentity(seed int64, name string) identity { return identity(fmt.Sprintf("%d %q", seed, name)) }

func (id identity) digest(kind, label string) []byte {
	sum := sha256.Sum256([]byte(string(id) + kind + strings.ToLower(label)))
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

// personalProperties says how to derive each property that identifies hardware.
var personalProperties = map[string]func(identity, string) string{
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

// personalize returns a deep copy of a model's resource as this BMC's own.
func (id identity) personalize(resource document.Object) document.Object {
	return document.Rewrite(resource, func(name string, value any) (any, bool) {
		derive := personalProperties[name]
		if label, _ := value.(string); derive != nil && label != "" {
			return derive(id, label), true
		}
		return nil, false
	})
}

// isPersonal reports whether a resource differs from one BMC to the next.
func isPersonal(value any) bool {
	switch value := value.(type) {
	case document.Object:
		for name, inner := range value {
			if personalProperties[name] != nil || isPersonal(inner) {
				return true
			}
		}
	case []any:
		for _, item := range value {
			if isPersonal(item) {
				return true
			}
		}
	}
	return false
}
