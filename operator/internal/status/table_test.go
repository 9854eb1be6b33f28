package status

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestAnOutageOfThousandsFitsAScreenAndHidesNoOtherReason(t *testing.T) {
	g, report := NewWithT(t), &Report{Time: time.Now()}
	long := strings.Repeat("é", 2000)
	for i := range 5000 {
		report.NotReady = append(report.NotReady,
			Item{Object: fmt.Sprint("Server/s", i), Reason: "WaitingForBMC", Message: long, Since: report.Time.Add(-5 * time.Hour)})
		report.Unowned = append(report.Unowned, Shard{Assignment: fmt.Sprint("filter ", i), Example: "BMC/b", Objects: 1})
	}
	report.NotReady = append(report.NotReady,
		Item{Object: "Server/odd", Reason: "Conflict", Since: report.Time.Add(time.Minute)},
		Item{Object: "Server/edited", Reason: Outdated, Since: report.Time.Add(-time.Minute), OrEarlier: true},
		Item{Object: "Server/undated", Reason: Outdated})

	var brief, all strings.Builder
	g.Expect(report.WriteTable(&brief, false)).To(Succeed())
	g.Expect(strings.Count(brief.String(), "\n")).To(BeNumerically("<", 30))
	g.Expect(brief.String()).To(And(
		ContainSubstring("Not Ready (5003)"),
		MatchRegexp(`Server/s4 +5h +WaitingForBMC +é{160}\.\.\.\n\.\.\. and 4995 more +WaitingForBMC`),
		MatchRegexp(`filter 9\n\.\.\. and 4990 more`),
		MatchRegexp(`Server/odd +0s +Conflict`), MatchRegexp(`Server/edited +>=60s`), MatchRegexp(`Server/undated +unknown`),
	))
	g.Expect(report.WriteTable(&all, true)).To(Succeed())
	g.Expect(strings.Count(all.String(), long)).To(Equal(5000))
	g.Expect(strings.Count(all.String(), "filter ")).To(Equal(5000))
}
