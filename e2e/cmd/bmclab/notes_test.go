package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestStrictMakesNotesInconclusive(t *testing.T) {
	t.Parallel()
	profile := write(t, "acme.yaml", 0o644, `name: acme
faults: [{name: idle, request: {op: Media}, status: 500}, {name: busy, request: {op: Read}, delay: 1ms}]`)
	file := scenarios(t,
		passes+"  - never: {object: Server/nod-system-0, exists: true}\n",
		strings.Replace(passes, "owner: prod", fmt.Sprintf("owner: prod, profile: %q", profile), 1),
		// The name turns up only after the step.
		passes+"  - never: {object: ConfigMap/default/late, exists: true}\n  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: late}}\n")

	g, output := run(t, 0, "run", file)
	g.Expect(output).To(ContainSubstring("note: line 9: Server/nod-system-0 never existed"))
	g.Expect(output).To(MatchRegexp(`note: idle of the profile \S+acme.yaml never fired\nPASS s1`))
	g.Expect(strings.Count(output, "  note: ")).To(Equal(2))

	_, output = run(t, exitInconclusive, "run", "--strict", file)
	g.Expect(output).To(MatchRegexp(`INCONCLUSIVE s0\n.*inconclusive, idle-assertion: line 9`))
	g.Expect(output).To(MatchRegexp(`INCONCLUSIVE s1\n.*inconclusive, idle-profile-fault: idle`))
	g.Expect(output).To(And(ContainSubstring("--strict\n"), ContainSubstring("1 passed, 0 failed, 2 inconclusive")))
}

func TestWhatTheProxyDidIsOnTheTimeline(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	g, _ := run(t, 0, "run", "--run", "^(stale-cache-excuses-no-write|outage-is-ridden-out)$", "--out", out)
	page, err := os.ReadFile(filepath.Join(out, "report.html"))
	g.Expect(err).NotTo(HaveOccurred())
	for _, outcome := range []string{"event held, fault stale", "expired, fault gone", "ended, fault outage", "no reply, fault outage"} {
		g.Expect(strings.Contains(string(page), outcome)).To(BeTrue(), outcome)
	}
}
