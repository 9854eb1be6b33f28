// Package browsertest opens pages in headless Chromium, for tests.
package browsertest

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// Browser drives headless Chromium over its DevTools pipe.
type Browser struct {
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

// Open shows a page, and fails the test if the page has complained by its end. Without a browser, it skips the test.
func Open(t *testing.T, url string) *Browser {
	t.Helper()
	g, b := NewWithT(t), launch(t)
	var tab struct{ TargetID, SessionID string }
	b.call("Target.createTarget", map[string]any{"url": "about:blank"}, &tab)
	b.call("Target.attachToTarget", map[string]any{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.tab = tab.SessionID
	b.call("Runtime.enable", nil, nil)
	b.call("Log.enable", nil, nil)
	b.call("Page.navigate", map[string]any{"url": url}, nil)
	b.Await(`location.protocol !== "about:" && document.readyState`, Equal("complete"))
	t.Cleanup(func() { g.Expect(b.complaints).To(BeEmpty()) })
	return b
}

func launch(t *testing.T) *Browser {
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
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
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
	return &Browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
}

func (b *Browser) call(method string, params map[string]any, result any) {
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

// Eval returns the value of a JavaScript expression.
func (b *Browser) Eval(expression string) any {
	b.t.Helper()
	var reply struct {
		Result           struct{ Value any }
		ExceptionDetails json.RawMessage
	}
	b.call("Runtime.evaluate", map[string]any{"expression": expression, "returnByValue": true}, &reply)
	NewWithT(b.t).Expect(string(reply.ExceptionDetails)).To(BeEmpty())
	return reply.Result.Value
}

// Await waits until an expression's value matches.
func (b *Browser) Await(expression string, matcher types.GomegaMatcher, description ...any) {
	b.t.Helper()
	NewWithT(b.t).Eventually(func() any { return b.Eval(expression) }, time.Minute).Should(matcher, description...)
}

// Texts is an expression for the text of each element that a selector picks.
func Texts(selector string) string {
	return "[...document.querySelectorAll(`" + selector + "`)].map((node) => node.innerText.replace(/\\s+/g, ' ').trim())"
}

// Drag moves the pressed mouse across an element, between two fractions of its width. With equal ones, it clicks.
func (b *Browser) Drag(selector string, from, until float64) {
	b.t.Helper()
	box := b.Eval("{ const node = document.querySelector(`" + selector + "`); node.scrollIntoView({block: 'nearest'}); node.getBoundingClientRect().toJSON() }").(map[string]any)
	for i, kind := range []string{"mousePressed", "mouseMoved", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", map[string]any{
			"type": kind, "button": "left", "clickCount": 1,
			"x": box["x"].(float64) + []float64{from, until, until}[i]*box["width"].(float64), "y": box["y"].(float64) + box["height"].(float64)/2,
		}, nil)
	}
}

// Click clicks the middle of an element.
func (b *Browser) Click(selector string) { b.t.Helper(); b.Drag(selector, 0.5, 0.5) }

// TypeInto clicks a field, and enters a text.
func (b *Browser) TypeInto(selector, text string) {
	b.t.Helper()
	b.Drag(selector, 0.1, 0.1)
	b.call("Input.insertText", map[string]any{"text": text}, nil)
}

// Press sends keys, by their names in JavaScript, to the element that has the focus.
func (b *Browser) Press(keys ...string) {
	b.t.Helper()
	for _, key := range keys {
		// Chromium itself acts on these two by their codes.
		event := map[string]any{"type": "keyDown", "key": key, "windowsVirtualKeyCode": map[string]int{"Tab": 9, "Enter": 13}[key]}
		if key == "Enter" {
			event["text"] = "\r"
		}
		b.call("Input.dispatchKeyEvent", event, nil)
		b.call("Input.dispatchKeyEvent", map[string]any{"type": "keyUp", "key": key}, nil)
	}
}

// Close leaves the page, as a test must before it stops the page's server.
func (b *Browser) Close() {
	b.t.Helper()
	b.call("Page.navigate", map[string]any{"url": "about:blank"}, nil)
}
