package main

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/internal/explore"
	"github.com/bmclab-dev/bmclab/e2e/report"
)

func TestTheSummaryLeadsWithHarm(t *testing.T) {
	var out strings.Builder
	progress := exploreProgress{console: report.NewConsole(&out)}
	progress.summary(explore.Report{Findings: []*explore.Finding{
		{Rule: "reads-first", Deferred: true}, {Rule: "spec-reached", Deferred: true}, {Rule: "tenant-undisturbed"},
	}})
	NewWithT(t).Expect(out.String()).To(MatchRegexp(`(?s)FINDING tenant-undisturbed.*FINDING reads-first.*FINDING spec-reached`))
}
