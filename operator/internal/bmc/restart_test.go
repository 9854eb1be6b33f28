package bmc_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func TestARestartIsDatedBetweenItsLoginAndItsEffect(t *testing.T) {
	r := newRig(t, "generic")
	sent, err := r.pool.Acquire("a", r.target).Restarter(allow).Restart(t.Context(), "")
	r.Expect(err).NotTo(HaveOccurred())
	arrivals := map[journal.Op]time.Time{}
	for _, entry := range r.fleet.Journal().Entries() {
		arrivals[entry.Op] = entry.Time
	}
	r.Expect(arrivals).To(HaveKeyWithValue(journal.Login, BeTemporally("<", sent)))
	r.Expect(arrivals).To(HaveKeyWithValue(journal.ResetManager, BeTemporally(">", sent)))
}
