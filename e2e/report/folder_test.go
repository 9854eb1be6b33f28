package report_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
)

func logging(name string, second float64, log string) report.Result {
	return report.Result{Name: name, Verdict: check.Pass, Began: at(second), Logs: map[string]string{"prod/0": log}}
}

func TestOpeningAFolderRemovesOnlyTheLastRunsFiles(t *testing.T) {
	g, dir := NewWithT(t), filepath.Join(t.TempDir(), "out [1]")
	g.Expect(report.WriteFiles(dir, []report.Result{logging("a", 0, ""), logging("a", 1, ""), {Name: ".."}, {Name: "."}, {}})).To(Succeed())
	drafts := []string{".result.json123", "logs/a/.prod-0.log456"}
	usersOwn := []string{"notes.txt", "build.log", "logs/build.log", "logs/nginx/access-1.log", "logs/a#2/notes.txt"}
	for _, name := range append(drafts, usersOwn...) {
		g.Expect(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755)).To(Succeed())
		g.Expect(os.WriteFile(filepath.Join(dir, name), nil, 0o644)).To(Succeed())
	}

	folder, err := report.OpenFolder(dir)
	g.Expect(err).NotTo(HaveOccurred())
	defer folder.Close()
	for _, name := range usersOwn {
		g.Expect(filepath.Join(dir, name)).To(BeARegularFile())
	}
	for _, name := range append(drafts, "result.json", "junit.xml", "report.html", "logs/a", "logs/a#2/prod-0.log") {
		g.Expect(filepath.Join(dir, name)).NotTo(BeAnExistingFile())
	}
}

func TestAFileIsReplacedAndNeverRewrittenInPlace(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(report.WriteFiles(dir, []report.Result{logging("first", 0, "")})).To(Succeed())
	for _, name := range []string{"result.json", "junit.xml", "report.html"} {
		g.Expect(os.Link(filepath.Join(dir, name), filepath.Join(dir, "held-"+name))).To(Succeed())
	}
	g.Expect(report.WriteFiles(dir, []report.Result{logging("latest", 0, "")})).To(Succeed())
	for _, name := range []string{"result.json", "junit.xml", "report.html"} {
		g.Expect(os.ReadFile(filepath.Join(dir, name))).To(ContainSubstring(`"latest"`))
		g.Expect(os.ReadFile(filepath.Join(dir, "held-"+name))).To(ContainSubstring(`"first"`))
	}
}

func TestLogsFollowRepeatsThatChangeTheirOrder(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	folder, err := report.OpenFolder(dir)
	g.Expect(err).NotTo(HaveOccurred())
	defer folder.Close()
	slow, fast := logging("a", 0, "slow"), logging("a", 1, "fast")
	g.Expect(folder.Save([]report.Result{fast}, report.Progress{Unfinished: "going"})).To(Succeed())
	g.Expect(folder.Save([]report.Result{slow, fast}, report.Progress{})).To(Succeed())
	g.Expect(os.ReadFile(filepath.Join(dir, "logs/a/prod-0.log"))).To(BeEquivalentTo("slow"))
	g.Expect(os.ReadFile(filepath.Join(dir, "logs/a#2/prod-0.log"))).To(BeEquivalentTo("fast"))
}

func TestALogThatCannotBeWrittenHoldsNoOtherFileBack(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(os.MkdirAll(filepath.Join(dir, "logs/a/prod-0.log"), 0o755)).To(Succeed())
	err := report.WriteFiles(dir, []report.Result{logging("a", 0, ""), logging("b", 1, "kept")})
	g.Expect(err).To(MatchError(ContainSubstring("logs/a/prod-0.log")))
	g.Expect(os.ReadFile(filepath.Join(dir, "logs/b/prod-0.log"))).To(BeEquivalentTo("kept"))
	g.Expect(os.ReadFile(filepath.Join(dir, "report.html"))).To(ContainSubstring("<title>bmclab: 2 passed"))
}
