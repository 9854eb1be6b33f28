package redfishsim

// Checker answers questions about specs without starting them. It reads each profile and capture once.
// The zero value is ready. It is for one goroutine.
type Checker struct{ catalog catalog }

// Validate is [Spec.Validate].
func (c *Checker) Validate(s Spec) error {
	_, err := c.catalog.check(s)
	return err
}

// Serves is [Spec.Serves].
func (c *Checker) Serves(s Spec, pattern string) bool {
	model, err := c.catalog.check(s)
	return err == nil && model.Serves(pattern)
}

// Systems returns the number of hosts that the BMC would have. An invalid spec has none.
func (c *Checker) Systems(s Spec) int {
	model, err := c.catalog.check(s)
	if err != nil {
		return 0
	}
	return model.Systems()
}
