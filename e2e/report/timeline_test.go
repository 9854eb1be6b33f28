package report_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func TestTheEventsAroundAMomentLeaveOutRoutineReads(t *testing.T) {
	var requests []journal.Entry
	for second := range 20 {
		requests = append(requests,
			journal.Entry{Time: at(float64(second)), Sender: "prod/0", BMC: "a", Op: journal.Power, Method: "POST", Path: "/p", Status: 204},
			journal.Entry{Time: at(float64(second)), Sender: "prod/0", BMC: "a", Op: journal.Read, Status: 200})
	}
	g, lines := NewWithT(t), report.Around(resultOf("s", 1, requests...).Timeline, at(10), at(19))
	g.Expect(lines).To(HaveLen(10))
	g.Expect([]string{lines[0], lines[9]}).To(Equal([]string{"00:00:03.000  prod/0  Power a  POST /p  204", "00:00:12.000  prod/0  Power a  POST /p  204"}))
}

func TestTheEventsAroundAMomentLeaveOutTheRenewalOfLeases(t *testing.T) {
	lease := &unstructured.Unstructured{}
	lease.SetKind("Lease")
	lease.SetName("apiserver")
	h := &history.History{Changes: []history.Change{
		{Object: lease, When: history.Span{From: at(1), Until: at(1)}},
		{Object: lease, When: history.Span{From: at(2), Until: at(2)}},
	}}
	NewWithT(t).Expect(report.Around(report.Timeline(h, nil), at(2), at(2))).To(HaveExactElements(ContainSubstring("create Lease/apiserver")))
}

func TestWhatAFaultDidIsNoAPIWrite(t *testing.T) {
	h := &history.History{
		Calls: []history.Call{{From: "prod/0", Verb: "get", Fault: &history.CallFault{Name: "outage", When: history.Span{From: at(1), Until: at(1)}}}},
		Proxy: history.Proxy{Stalls: []history.Stall{{Sender: "prod/0", Fault: "stale", Cause: history.EventHeld, When: history.Span{From: at(2)}}}},
	}
	NewWithT(t).Expect(report.Timeline(h, nil)).To(And(HaveLen(2), HaveEach(HaveField("Kind", report.APIFault))))
}
