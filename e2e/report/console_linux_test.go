package report_test

import (
	"bufio"
	"fmt"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
)

func TestATerminalGetsColourUnlessNoColorIsSet(t *testing.T) {
	g := NewWithT(t)
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	g.Expect(err).NotTo(HaveOccurred())
	defer screen.Close()
	g.Expect(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0)).To(Succeed())
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	g.Expect(err).NotTo(HaveOccurred())
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_WRONLY|unix.O_NOCTTY, 0)
	g.Expect(err).NotTo(HaveOccurred())
	defer terminal.Close()

	t.Setenv("TERM", "xterm")
	lines := bufio.NewReader(screen)
	for noColor, want := range map[string]string{"": "  \x1b[31mFAIL\x1b[0m", "1": "  FAIL"} {
		t.Setenv("NO_COLOR", noColor)
		report.NewConsole(terminal).StepEnded(report.Step{Verdict: check.Fail})
		g.Expect(lines.ReadString('\n')).To(HavePrefix(want))
	}
}
