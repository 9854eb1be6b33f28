package scenario_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

func TestAPointIsReadAsItIsWritten(t *testing.T) {
	g := NewWithT(t)
	for text, want := range map[string]scenario.SweepPoint{
		"node/Power/2/lost":           {BMC: "node", Op: "Power", Nth: 2, What: scenario.LostReply},
		"node/Power/1/before":         {BMC: "node", Op: "Power", Nth: 1, What: scenario.CrashBefore},
		"a:create:BMCSecret:1:after":  {Instance: "a", Verb: "create", Target: "BMCSecret", Nth: 1, What: scenario.CrashAfter},
		"a:watch:BMC:step-0:released": {Instance: "a", Verb: "watch", Target: "BMC", What: scenario.WatchReleased},
		"move:4:lost":                 {InMove: true, Nth: 4, What: scenario.LostReply},
		"move:4:a:after":              {InMove: true, Instance: "a", Nth: 4, What: scenario.CrashAfter},
		"move:4:a:watch:BMC:released": {InMove: true, Instance: "a", Verb: "watch", Target: "BMC", Nth: 4, What: scenario.WatchReleased},
		"a:update:ServerClaim/default/status:status:3:conflict": {
			Instance: "a", Verb: "update", Target: "ServerClaim/default/status", Subresource: "status", Nth: 3, What: scenario.Conflict,
		},
	} {
		var point scenario.SweepPoint
		g.Expect(point.UnmarshalText([]byte(text))).To(Succeed())
		g.Expect(point).To(Equal(want))
		g.Expect(point.String()).To(Equal(text))
	}
	for _, text := range []string{"move:0:after", "move:1:a:lost", "node/Read/1/lost", "node/Power/1/conflict", "a:get:BMC:1:lost", "a:patch:BMC:0:lost", "a:create:BMC:1:conflict", "a:watch:BMC:1:expired"} {
		g.Expect(new(scenario.SweepPoint).UnmarshalText([]byte(text))).NotTo(Succeed(), text)
	}
}
