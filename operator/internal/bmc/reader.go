package bmc

import (
	"cmp"

	"github.com/stmcginnis/gofish/schemas"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// Reader reads from a BMC and can change nothing.
type Reader struct{ conn *Conn }

// Reader returns the read-only view of the connection.
func (c *Conn) Reader() Reader { return Reader{c} }

func powerState(state schemas.PowerState) v1alpha1.PowerState {
	return cmp.Or(v1alpha1.PowerState(clip(state)), v1alpha1.PowerStateUnknown)
}

func convert[From, To any](items []From, one func(From) To) []To {
	var result []To
	for _, item := range items {
		result = append(result, one(item))
	}
	return result
}
