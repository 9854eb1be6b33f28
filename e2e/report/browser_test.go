package report_test

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// browser drives headless Chromium over its DevTools pipe.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	lastID   int
	tab      string
	// complaints are the page's uncaught errors, and what Chromium logged of it, such as a refused script or request.
	complaints []string
}

type devToolsMessage struct {
	ID        int             `json:"id,omitempty"`
	SessionID string          `json:"sessionId,omitempty"`
	Method    string          `json:"method,omitempty"`
	Params    json.RawMessage `json:"params,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     json.RawMessage `json:"error,omitempty"`
}

// open shows the report of some results, and fails the test if the page has complained by its end.
func open(t *testing.T, results ...report.Result) *browser {
	t.Helper()
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(report.WriteFiles(dir, results)).To(Succeed())
	b := launch(t)
	var tab struct{ TargetID, SessionID string }
	b.call("Target.createTarget", map[string]any{"url": "about:blank"}, &tab)
	b.call("Target.attachToTarget", map[string]any{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.tab = tab.SessionID
	b.call("Runtime.enable", nil, nil)
	b.call("Log.enable", nil, nil)
	b.call("Page.navigate", map[string]any{"url": "file://" + filepath.Join(dir, "report.html")}, nil)
	b.await(`location.protocol + document.readyState`, Equal("file:complete"))
	t.Cleanup(func() { g.Expect(b.complaints).To(BeEmpty()) })
	return b
}

func launch(t *testing.T) *browser {
	t.Helper()
	// Chrome goes first. Ubuntu's AppArmor lets it make a sandbox, but not a Chromium that is no snap, as on GitHub's runners.
	program, err := exec.LookPath("google-chrome")
	if err != nil {
		program, err = exec.LookPath("chromium")
	}
	if err != nil {
		t.Skip("install google-chrome or chromium")
	}
	g, profile := NewWithT(t), t.TempDir()
	chromiumIn, commands, err := os.Pipe()
	g.Expect(err).NotTo(HaveOccurred())
	replies, chromiumOut, err := os.Pipe()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(replies.SetReadDeadline(time.Now().Add(3 * time.Minute))).To(Succeed())

	command := exec.Command(program, "--headless", "--remote-debugging-pipe", "--window-size=1400,1200", "--user-data-dir="+profile,
		"--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND")
	if os.Geteuid() == 0 {
		command.Args = append(command.Args, "--no-sandbox")
	}
	command.Env = append(os.Environ(), "XDG_CONFIG_HOME="+profile, "XDG_CACHE_HOME="+profile)
	command.ExtraFiles, command.SysProcAttr = []*os.File{chromiumIn, chromiumOut}, &syscall.SysProcAttr{Setpgid: true}
	// Wait then also waits for the children that share this output, and that write to the profile.
	var printed strings.Builder
	command.Stderr = &printed
	g.Expect(command.Start()).To(Succeed())
	chromiumIn.Close()
	chromiumOut.Close()
	t.Cleanup(func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // it may have exited
		_ = command.Wait()                                      // it was killed
		commands.Close()
		replies.Close()
		if t.Failed() {
			t.Logf("%s printed:\n%s", program, supervise.Excerpt(printed.String()))
		}
		if strings.Contains(printed.String(), "No usable sandbox") {
			t.Log("On Ubuntu, allow the sandbox with: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0")
		}
	})
	return &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
}

func (b *browser) call(method string, params map[string]any, result any) {
	b.t.Helper()
	g := NewWithT(b.t)
	b.lastID++
	request := devToolsMessage{ID: b.lastID, SessionID: b.tab, Method: method}
	if params != nil {
		request.Params, _ = json.Marshal(params) // they are plain values
	}
	text, err := json.Marshal(request)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(b.commands.Write(append(text, 0))).Error().NotTo(HaveOccurred())
	for {
		text, err := b.replies.ReadBytes(0)
		g.Expect(err).NotTo(HaveOccurred())
		var reply devToolsMessage
		g.Expect(json.Unmarshal(text[:len(text)-1], &reply)).To(Succeed())
		if reply.Method == "Runtime.exceptionThrown" || reply.Method == "Log.entryAdded" {
			b.complaints = append(b.complaints, string(reply.Params))
		}
		if reply.ID != b.lastID {
			continue
		}
		g.Expect(string(reply.Error)).To(BeEmpty())
		if result != nil {
			g.Expect(json.Unmarshal(reply.Result, result)).To(Succeed())
		}
		return
	}
}

func (b *browser) eval(expression string) any {
	b.t.Helper()
	var reply struct {
		Result           struct{ Value any }
		ExceptionDetails json.RawMessage
	}
	b.call("Runtime.evaluate", map[string]any{"expression": expression, "returnByValue": true}, &reply)
	NewWithT(b.t).Expect(string(reply.ExceptionDetails)).To(BeEmpty())
	return reply.Result.Value
}

// await waits until an expression's value matches.
func (b *browser) await(expression string, matcher types.GomegaMatcher, description ...any) {
	b.t.Helper()
	NewWithT(b.t).Eventually(func() any { return b.eval(expression) }, time.Minute).Should(matcher, description...)
}

// texts is an expression for the text of each element that a selector picks.
func texts(selector string) string {
	return "[...document.querySelectorAll(`" + selector + "`)].map((node) => node.innerText.replace(/\\s+/g, ' ').trim())"
}

// drag moves the pressed mouse across an element, between two fractions of its width. With equal ones, it clicks.
func (b *browser) drag(selector string, from, until float64) {
	b.t.Helper()
	box := b.eval("{ const node = document.querySelector(`" + selector + "`); node.scrollIntoView({block: 'nearest'}); node.getBoundingClientRect().toJSON() }").(map[string]any)
	for i, kind := range []string{"mousePressed", "mouseMoved", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", map[string]any{
			"type": kind, "button": "left", "clickCount": 1,
			"x": box["x"].(float64) + []float64{from, until, until}[i]*box["width"].(float64), "y": box["y"].(float64) + box["height"].(float64)/2,
		}, nil)
	}
}

func (b *browser) click(selector string) { b.t.Helper(); b.drag(selector, 0.5, 0.5) }

func (b *browser) typeInto(selector, text string) {
	b.t.Helper()
	b.drag(selector, 0.1, 0.1)
	b.call("Input.insertText", map[string]any{"text": text}, nil)
}
