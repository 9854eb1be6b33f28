package main

import (
	"bufio"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
)

const neverEnding = passes + "  - never: {request: {op: Media}, for: 10m}"

func readResults(g *WithT, out string) (document report.Document) {
	text, err := os.ReadFile(filepath.Join(out, "result.json"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Unmarshal(text, &document)).To(Succeed())
	return document
}

// expectUnfinished checks that the verdicts are whole, have the scenarios that passed, and cannot be read as a pass.
func expectUnfinished(g *WithT, out, why string, passed ...string) {
	document := readResults(g, out)
	g.Expect(document.Unfinished).To(Equal(why))
	g.Expect(document.Summary).To(Equal(report.Tally{Passed: len(passed), Inconclusive: 1}))
	var want []OmegaMatcher
	for _, name := range passed {
		want = append(want, And(HaveField("Name", name), HaveField("Verdict", check.Pass), HaveField("Rerun", ContainSubstring(name))))
	}
	g.Expect(document.Scenarios).To(HaveExactElements(append(want, HaveField("Name", report.UnfinishedName))))

	var suite struct {
		Tests  int `xml:"tests,attr"`
		Errors int `xml:"errors,attr"`
	}
	text, err := os.ReadFile(filepath.Join(out, "junit.xml"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(xml.Unmarshal(text, &suite)).To(Succeed())
	g.Expect([]int{suite.Tests, suite.Errors}).To(Equal([]int{len(passed) + 1, 1}))
}

func filesIn(dir string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

// withOldPass returns a folder in which an earlier run has passed.
func withOldPass(t *testing.T) string {
	out := t.TempDir()
	old := report.Result{Name: "old", Verdict: check.Pass, Logs: map[string]string{"prod/0": "old"}}
	NewWithT(t).Expect(report.WriteFiles(out, []report.Result{old})).To(Succeed())
	return out
}

func TestAKilledRunKeepsWhatItFinishedAndNothingOlder(t *testing.T) {
	t.Parallel()
	out := withOldPass(t)
	i := start(t, nil, "run", "--out", out, scenarios(t, passes, neverEnding, passes))
	i.Eventually(i.output, patience).Should(gbytes.Say("PASS s0"))

	_, output := run(t, exitUsage, "run", "--out", out)
	i.Expect(output).To(ContainSubstring("--out: another run is writing its results to " + out))

	i.Expect(syscall.Kill(-i.command.Process.Pid, syscall.SIGKILL)).To(Succeed())
	i.Eventually(i.leftovers, patience).Should(BeEmpty())
	expectUnfinished(i.WithT, out, stillGoing, "s0")
	i.Expect(readResults(i.WithT, out).NotRun).To(Equal(2))
	i.Expect(filesIn(out)).To(ConsistOf("result.json", "junit.xml", "report.html", "logs/s0/prod-0.log"))
	i.Expect(os.ReadFile(filepath.Join(out, "report.html"))).To(ContainSubstring("<title>bmclab: 1 passed, 0 failed, 1 inconclusive</title>"))
}

func TestAnInterruptedRunIsNoPass(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	i := start(t, nil, "run", "--out", out, scenarios(t, passes, neverEnding))
	i.Eventually(i.output, patience).Should(gbytes.Say("PASS s0"))
	i.Expect(syscall.Kill(-i.command.Process.Pid, syscall.SIGINT)).To(Succeed())
	i.expectExit(exitInconclusive)
	expectUnfinished(i.WithT, out, interrupted, "s0")
}

func TestARefusedRunLeavesNoOldPass(t *testing.T) {
	t.Parallel()
	for complaint, args := range map[string][]string{
		"steps":              {scenarios(t, "steps: 7")},
		"--parallel must be": {"--parallel=0"},
		"--repeat must be":   {"--repeat=0", "--keep"},
	} {
		out := withOldPass(t)
		g, output := run(t, exitUsage, append([]string{"run", "--out", out}, args...)...)
		g.Expect(output).To(ContainSubstring(complaint))
		expectUnfinished(g, out, brokeDown)
	}
}

func TestARunWithNoVerdictYetSaysHowManyArePlanned(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	i := start(t, nil, "run", "--out", out, scenarios(t, neverEnding, passes))
	i.Eventually(i.output, patience).Should(gbytes.Say("s0"))
	i.Expect(readResults(i.WithT, out).Progress).To(Equal(report.Progress{Unfinished: stillGoing, NotRun: 2}))
	i.Expect(i.command.Process.Signal(syscall.SIGTERM)).To(Succeed())
	i.expectExit(exitInconclusive)
}

func TestAFinishedRunIsNotMarked(t *testing.T) {
	t.Parallel()
	out := withOldPass(t)
	g, _ := run(t, 0, "run", "--out", out, "--repeat", "2", "--parallel", "2", "--seed", "7", scenarios(t, passes))
	g.Expect(readResults(g, out)).To(And(
		HaveField("Progress", BeZero()), HaveField("Summary", report.Tally{Passed: 2}),
		HaveField("Scenarios", HaveExactElements(HaveField("Seed", int64(7)), HaveField("Seed", int64(8))))))
	g.Expect(filesIn(out)).To(ConsistOf("result.json", "junit.xml", "report.html", "logs/s0/prod-0.log", "logs/s0#2/prod-0.log"))
}

func TestAClosedPipeEndsTheRunInOrder(t *testing.T) {
	t.Parallel()
	g, out := NewWithT(t), t.TempDir()
	reader, writer, err := os.Pipe()
	g.Expect(err).NotTo(HaveOccurred())
	// The second scenario cannot print its first step until the pipe has been closed.
	closed := filepath.Join(t.TempDir(), "closed")
	late := wrapper(t, fmt.Sprintf(`until [ -e '%s' ]; do sleep 0.1; done; exec "$operator" "$@"`, closed))
	i := prepare(t, nil, "run", "--out", out, "--start-timeout", "1m", scenarios(t, passes, withOperator(neverEnding, late)))
	i.command.Stdout = writer
	i.start(t)
	writer.Close()
	lines := bufio.NewReader(reader)
	for line := ""; line != "\n"; { // the end of the first scenario
		line, err = lines.ReadString('\n')
		g.Expect(err).NotTo(HaveOccurred())
	}
	reader.Close()
	g.Expect(os.WriteFile(closed, nil, 0o600)).To(Succeed())
	i.expectExit(exitInconclusive)
	expectUnfinished(g, out, errOutputClosed.Error(), "s0")
}

// smallDisk returns a folder with room for 1 MiB.
func smallDisk(t *testing.T) string {
	out := t.TempDir()
	if _, err := shell(fmt.Sprintf("mount -t tmpfs -o size=1m tmpfs '%s'", out)); err != nil {
		t.Skipf("it needs a small file system: %s", err)
	}
	t.Cleanup(func() { NewWithT(t).Expect(shell(fmt.Sprintf("umount '%s'", out))).Error().NotTo(HaveOccurred()) })
	return out
}

func TestAFullDiskStopsTheRunAndLosesNoVerdict(t *testing.T) {
	t.Parallel()
	out := smallDisk(t)
	filling := wrapper(t, fmt.Sprintf(`cat /dev/zero >'%s/filler'; exec "$operator" "$@"`, out))

	g, output := run(t, exitInconclusive, "run", "--out", out, scenarios(t, passes, withOperator(passes, filling), passes))
	g.Expect(output).To(MatchRegexp(`2 passed, 0 failed, 1 not run\n(?s:.*)bmclab: --out: cannot write \S+: no space left on device`))
	expectUnfinished(g, out, unsaved, "s0", "s1")
	g.Expect(filesIn(out)).To(And(ContainElement("logs/s0/prod-0.log"), Not(ContainElement(MatchRegexp(`(^|/)\.`)))))
}

func TestNoLogTakesTheRoomThatWasMadeForTheVerdicts(t *testing.T) {
	t.Parallel()
	// One of these sizes fits exactly where report.html was.
	for size := 0; size <= 64<<10; size += 4 << 10 {
		g, out, files := openOnAFullDisk(t, 0)
		result := report.Result{Name: "s0", Rerun: "s0", Verdict: check.Pass, Logs: map[string]string{"prod/0": string(make([]byte, size))}}
		files.add(result)
		g.Expect(files.finish([]report.Result{result}, interrupted)).To(MatchError(syscall.ENOSPC))
		expectUnfinished(g, out, unsaved, "s0")
	}
}

// openOnAFullDisk begins a run's files, and then fills the disk but for some bytes.
func openOnAFullDisk(t *testing.T, room int64) (g *WithT, out string, files *resultFiles) {
	g, out, files = NewWithT(t), smallDisk(t), &resultFiles{abort: func() {}}
	g.Expect(files.open(out)).To(Succeed())
	folder := files.folder
	t.Cleanup(func() { folder.Close() })
	filler := filepath.Join(out, "filler")
	g.Expect(os.WriteFile(filler, make([]byte, 1<<20), 0o600)).To(MatchError(syscall.ENOSPC))
	info, err := os.Stat(filler)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.Truncate(filler, info.Size()-room)).To(Succeed())
	return g, out, files
}

func TestAFullDiskKeepsAVerdictOfAnySize(t *testing.T) {
	t.Parallel()
	for size := 1; size <= 1000; size += 1 + size/4 {
		g, out, files := openOnAFullDisk(t, 0)
		findings := slices.Repeat([]check.Finding{{Rule: "bmc-isolation", Message: strings.Repeat("leak ", 20)}}, size)
		steps := slices.Repeat([]report.Step{{Verdict: check.Pass}}, size)
		result := report.Result{Name: "big", Verdict: check.Fail, Violations: findings, Steps: append(steps, report.Step{Verdict: check.Fail, Title: "the cause"})}
		files.add(result)
		g.Expect(files.finish([]report.Result{result}, interrupted)).To(MatchError(syscall.ENOSPC))

		document := readResults(g, out)
		g.Expect(document.Unfinished).To(Equal(unsaved), "size %d", size)
		g.Expect(document.Summary).To(Equal(report.Tally{Failed: 1, Inconclusive: 1}), "size %d", size)
		g.Expect(document.Scenarios[0]).To(And(HaveField("Steps", ContainElement(HaveField("Title", "the cause"))), HaveField("Violations", ContainElement(findings[0]))))
		g.Expect(document.Abridged).To(Equal(len(document.Scenarios[0].Steps) <= size), "size %d", size)
		g.Expect(document.Abridged && size < 5).To(BeFalse(), "there is room for all of it")
		g.Expect(os.ReadFile(filepath.Join(out, "junit.xml"))).To(ContainSubstring("the cause"), "size %d", size)
	}
}

func TestAReportThatCannotBeBroughtUpToDateIsRemoved(t *testing.T) {
	t.Parallel()
	// There is room for the verdicts, and not for a second report.html.
	g, out, files := openOnAFullDisk(t, 12<<10)
	files.add(report.Result{Name: "s0", Verdict: check.Fail})
	g.Expect(files.failure).To(MatchError(ContainSubstring("report.html")))
	g.Expect(readResults(g, out).Summary.Failed).To(Equal(1))
	g.Expect(filesIn(out)).To(ConsistOf("result.json", "junit.xml", "filler"))
}

func TestAnUnwritableOutIsRefusedAtTheStart(t *testing.T) {
	t.Parallel()
	readOnly := "/proc/sys" // even for root
	if os.Geteuid() != 0 {
		readOnly = t.TempDir()
		NewWithT(t).Expect(os.Chmod(readOnly, 0o500)).To(Succeed())
	}
	for _, out := range []string{readOnly, write(t, "file", 0o644, "")} {
		g, output := run(t, exitUsage, "run", "--out", out, scenarios(t, passes))
		g.Expect(output).To(And(HavePrefix("bmclab: --out: "), ContainSubstring(out)))
	}
}
