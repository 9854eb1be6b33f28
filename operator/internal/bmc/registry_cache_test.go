package bmc

import (
	"fmt"
	"reflect"
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyEqualRegistriesAreShared(t *testing.T) {
	g, cache := NewWithT(t), newRegistryCache()
	parse := func(readOnly bool) Registry {
		registry, err := cache.parse(fmt.Appendf(nil, `{"RegistryEntries": {"Attributes": [{"AttributeName": "Mode", "ReadOnly": %t}]}}`, readOnly))
		g.Expect(err).NotTo(HaveOccurred())
		return registry
	}
	first, other, second := parse(false), parse(true), parse(false)
	g.Expect(reflect.ValueOf(second).Pointer()).To(Equal(reflect.ValueOf(first).Pointer()))
	g.Expect([]bool{first.Writable("Mode"), other.Writable("Mode")}).To(Equal([]bool{true, false}))

	first.with(Values{"Mode": "Fast", "More": 1}).separateLocks(map[string]bool{"Mode": true})
	g.Expect(second).To(And(HaveLen(1), HaveKeyWithValue("Mode", HaveField("Type", BeEmpty()))), "one BMC's values stay out of the shared copy")
}
