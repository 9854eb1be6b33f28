package clock_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim/clock"
)

func TestAdvanceMakesDueCallsInOrderAndOnTime(t *testing.T) {
	g, manual := NewWithT(t), clock.NewManual(time.Unix(0, 0))
	var calls []int64
	record := func() { calls = append(calls, manual.Now().Unix()) }
	manual.AfterFunc(5*time.Second, record)
	manual.AfterFunc(9*time.Second, record)
	manual.AfterFunc(time.Second, func() { manual.AfterFunc(time.Second, record) })
	stop := manual.AfterFunc(3*time.Second, record)
	stop()

	manual.Advance(8 * time.Second)

	g.Expect(calls).To(Equal([]int64{2, 5}))
	g.Expect(manual.Now()).To(Equal(time.Unix(8, 0)))
}
