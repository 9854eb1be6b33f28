package redfishsim

import (
	"sync"

	"github.com/bmclab-dev/bmclab/redfishsim/service"
)

// Checker answers questions about specs without starting them. It reads each profile and capture once.
// The zero value is ready, and safe for concurrent use.
type Checker struct {
	mu      sync.Mutex // guards catalog
	catalog catalog
}

func (c *Checker) check(s Spec) (*service.Model, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.catalog.check(s)
}

// Validate is [Spec.Validate].
func (c *Checker) Validate(s Spec) error {
	_, err := c.check(s)
	return err
}

// Serves is [Spec.Serves].
func (c *Checker) Serves(s Spec, pattern string) bool {
	model, err := c.check(s)
	return err == nil && model.Serves(pattern)
}

// Systems returns the number of hosts that the BMC would have. An invalid spec has none.
func (c *Checker) Systems(s Spec) int {
	model, err := c.check(s)
	if err != nil {
		return 0
	}
	return model.Systems()
}
