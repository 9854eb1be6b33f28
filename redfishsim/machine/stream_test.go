package machine

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim/clock"
)

func TestAStreamThatIsNotReadEnds(t *testing.T) {
	g := NewWithT(t)
	New(Config{Clock: clock.NewManual(time.Time{})}).Do(func(s *State) {
		subscription, err := s.Events.OpenStream(s.Accounts.All[0], "")
		g.Expect(err).NotTo(HaveOccurred())

		for range maxUnreadEvents + 2 {
			s.Events.Emit(Event{Kind: TestEvent})
		}

		g.Expect(s.Events.Subscriptions).To(BeEmpty())
		read := 0
		for event := range subscription.Stream.Events {
			read++
			g.Expect(event.Number).To(Equal(read))
		}
		g.Expect(read).To(Equal(maxUnreadEvents))
	})
}
