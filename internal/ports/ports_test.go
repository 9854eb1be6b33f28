package ports_test

import (
	"net"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/internal/ports"
)

// With 500 draws from 12,000 ports, chance alone would repeat about ten.
func TestAReservedPortIsFreeAndIsNotGivenOutAgain(t *testing.T) {
	g, seen := NewWithT(t), map[int]bool{}
	for range 500 {
		port, err := ports.Reserve()
		g.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { port.Close() })
		g.Expect(seen).NotTo(HaveKey(port.Number))
		seen[port.Number] = true

		listener, err := net.Listen("tcp4", port.Address())
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(listener.Close()).To(Succeed())
	}
}
