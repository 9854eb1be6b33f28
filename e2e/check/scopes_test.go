package check_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func TestIsolationGoesByEachKindOfScope(t *testing.T) {
	for _, c := range []struct{ scope, own, foreign string }{
		{"labelSelector: 'zone in (a, b)'", "labels: {zone: b}", "labels: {zone: c}"},
		{"scopeAnnotation: blue", "annotations: {metal.ironcore.dev/scope: blue}", "annotations: {metal.ironcore.dev/scope: green}"},
		{"scopeAnnotation: ''", "", "annotations: {metal.ironcore.dev/scope: green}"},
		{`expression: "object.spec.protocol.port == 1 && 'mine' in object.metadata.labels"`, "labels: {mine: x}", "labels: {yours: x}"},
	} {
		t.Run(c.scope, func(t *testing.T) {
			s := loadText(t, "instances: [{name: prod, "+c.scope+"}], fleet: [{name: node}], steps: [{never: {request: {}}}]")
			meddle := func(metadata string) *history.History {
				return tell(func(s *story) {
					s.put(1, user, "BMC/node", metadata, "spec: {"+access+"}")
					s.put(2, prod, "BMC/node", metadata, "spec: {"+access+"}, status: {state: Enabled}")
					s.request(3, prod, journal.Read).Seq = 7
				})
			}
			g := NewWithT(t)
			g.Expect(check.Invariants(s, meddle(c.own))).To(BeEmpty())
			g.Expect(check.Invariants(s, meddle(c.foreign))).To(HaveExactElements(
				And(HaveField("Rule", "bmc-isolation"), HaveField("At", at(3)), HaveField("Requests", []uint64{7})),
				HaveField("Rule", "api-isolation")))
		})
	}
}
