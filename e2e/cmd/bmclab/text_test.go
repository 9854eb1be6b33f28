package main

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"
)

// hostile clears the screen, forges a line and reverses what follows. In YAML, it is written as Go quotes it.
const hostile = "a\x1b[2J\u009b2J\r\nPASS x\u2028\u202eb"

var quoted = strconv.QuoteToASCII(hostile)

func staysText() OmegaMatcher {
	return And(ContainSubstring("PASS x"), Not(MatchRegexp(`[\x1b\x{9b}\r\x{2028}\x{202e}]|(?m)^\s*PASS x`)))
}

func TestListAndLintPrintTextAsText(t *testing.T) {
	t.Parallel()
	valid := scenarios(t, "description: "+quoted+"\ntags: [plain, "+quoted+"]\n"+passes)
	g, output := run(t, 0, "list", valid)
	g.Expect(output).To(staysText())
	_, output = run(t, 0, "__complete", "run", valid, "--tag", "")
	g.Expect(output).To(HavePrefix("plain\n:"))

	_, output = run(t, exitUsage, "lint", write(t, hostile+".yaml", 0o644, "apiVersion: bmclab/v1\nkind: Scenario\none: 1\ntwo: 2"))
	g.Expect(output).To(And(staysText(), MatchRegexp(`(?m)^/.*:3: unknown key "one".*\n/.*:4: unknown key "two"`)))
	_, output = run(t, exitUsage, "lint", filepath.Join(t.TempDir(), hostile))
	g.Expect(output).To(staysText())
	_, output = run(t, 0, "new", filepath.Join(t.TempDir(), hostile, "first"))
	g.Expect(output).To(staysText())
}

func TestApplyStoresTextAsItIs(t *testing.T) {
	t.Parallel()
	// The API server reads an apply as YAML, which takes the first for a line break, and refuses the second's characters.
	for name, text := range map[string]string{"next line": `"a\u0085b"`, "controls": `"a\u007f\u009b\uffff\U000e0001b"`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			metadata := "metadata: {name: note, annotations: {note: " + text + "}}"
			run(t, 0, "run", "--out", t.TempDir(), scenarios(t, oneServer+
				"  - apply: [{apiVersion: v1, kind: ConfigMap, "+metadata+"}]\n"+
				"  - holds: {object: ConfigMap/default/note, match: {"+metadata+"}}\n"+available))
		})
	}
}

func TestARunPrintsTextAsText(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	message, err := json.Marshal(hostile)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	// The text is in the file's name, a step's name, a BMC's message, which the operator logs, and a message from the API server.
	file := write(t, hostile+".yaml", 0o644, "apiVersion: bmclab/v1\nkind: Scenario\nname: s0\n"+oneServer+
		"  - {name: "+quoted+", annotate: {object: BMC/node, set: {note: x}}}\n"+available+
		"  - fault: {name: rude, request: {op: Read}, status: 500, body: "+strconv.QuoteToASCII(`{"error": {"message": `+string(message)+`}}`)+"}\n"+
		"  - eventually: {object: BMC/node, expr: \"object.status.conditions.exists(c, c.message.contains('PASS x'))\"}\n"+
		"  - annotate: {object: BMC/node, set: {"+quoted+": x}}\n")
	g, output := run(t, exitFailed, "run", "--out", out, file)
	g.Expect(output).To(And(staysText(), ContainSubstring("the API server refused")))
	g.Expect(readReports(g, out, "logs/s0/prod-0.log")).To(HaveEach(staysText()))
}

func TestUpPrintsTextAsText(t *testing.T) {
	t.Parallel()
	i := up(t, localBackend, scenarios(t, "instances: [{name: prod}]\nfleet: [{name: node, owner: prod, network: "+quoted+"}]\nsteps:\n"+available))
	i.Expect(i.output.Contents()).To(staysText())
}

func TestACommandToPasteMeansWhatItShows(t *testing.T) {
	g := NewWithT(t)
	for _, word := range []string{hostile, "it's\t\\n", "it's $HOME", "é\x011"} {
		line := shellLine([]string{"printf", "%s", word})
		g.Expect(line).NotTo(MatchRegexp(`\pC`))
		g.Expect(exec.Command("bash", "-c", line).Output()).To(BeEquivalentTo(word))
	}
}
