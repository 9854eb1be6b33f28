package local

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/internal/supervise"
)

func TestTheOwnerIsAlsoFoundWithoutSockDiag(t *testing.T) {
	c := newCallers(t, newSocketTable)
	ownerOf := func(conn connection) int {
		return ownerByListing(append(supervise.Descendants(os.Getpid()), os.Getpid()), conn.client, conn.server)
	}
	for _, name := range []string{"a/0", "b/0"} {
		process, conn := c.call(name)
		c.Expect(process.Tree()).To(ContainElement(ownerOf(conn)))
	}
	c.Expect(ownerOf(c.callAsStranger())).To(Equal(os.Getpid()))
}
