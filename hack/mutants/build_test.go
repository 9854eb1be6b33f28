package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/hack/mutants/selector"
)

const soundOutput = "3 7 hello 3 0 {}"

// toy returns a mutant of testdata/toy. The texts are pairs of find and replace.
func toy(name string, texts ...string) mutant {
	m := mutant{Name: name}
	for i := 0; i < len(texts); i += 2 {
		m.Edits = append(m.Edits, edit{File: "main.go", Find: texts[i], Replace: texts[i+1]})
	}
	return m
}

func buildToy(t *testing.T, mutants ...mutant) (programs, error) {
	return builder{root: "testdata/toy", main: "./testdata/toy", dir: t.TempDir(), log: io.Discard}.build(t.Context(), mutants)
}

func outputOf(t *testing.T, program string, variables ...string) string {
	command := exec.CommandContext(t.Context(), program)
	command.Env = variables
	output, err := command.CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%s", output)
	return strings.TrimSpace(string(output))
}

type toyCase struct {
	mutant
	prints string
}

func buildCases(t *testing.T, cases []toyCase) programs {
	var mutants []mutant
	for _, c := range cases {
		mutants = append(mutants, c.mutant)
	}
	built, err := buildToy(t, mutants...)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	NewWithT(t).Expect(outputOf(t, built.shared)).To(Equal(soundOutput))
	return built
}

func TestOneProgramIsEachMutantAndTheSoundOne(t *testing.T) {
	const imports, last = `import "fmt"`, "func main() {"
	cases := []toyCase{
		{toy("generic-receiver", "return b.value", "return zero[T]()"), "3 0 hello 3 0 {}"},
		{toy("unnamed-parameters", `"hello"`, `"bye"`), "3 7 bye 3 0 {}"},
		{toy("variadic", "total += number", "total -= number"), "3 7 hello -1 0 {}"},
		{toy("type-parameter", "{ return value }", "{ return any(9).(T) }"), "3 7 hello 3 9 {}"},
		{toy("no-result", "Println(values...)", "Println(values[0])"), "3"},
		{toy("two-functions", `"hello"`, `"hi"`, "return total", "return 0"), "3 7 hi 0 0 {}"},
		{toy("adds", imports, imports+`; import "strings"`, `"hello"`, "word()", last,
			`func word() string { return strings.ToUpper("a") }; `+last), "3 7 A 3 0 {}"},
		{toy("adds-the-same-names", imports, imports+`; import "strings"`, `"hello"`, "word()", last,
			`func word() string { return strings.ToUpper("b") }; `+last), "3 7 B 3 0 {}"},
	}
	built := buildCases(t, cases)
	g := NewWithT(t)
	g.Expect(built.own).To(BeEmpty())
	for _, c := range cases {
		g.Expect(outputOf(t, built.shared, selector.MutantVariable+"="+c.Name)).To(Equal(c.prints), c.Name)
	}
}

func TestWhatASwitchCannotExpressGetsItsOwnBuild(t *testing.T) {
	const imports, last = `import "fmt"`, "func main() {"
	cases := []toyCase{
		{toy("constant", "limit = 3", "limit = 4"), "4 7 hello 3 0 {}"},
		{toy("signature", "(total int)", "(total int8)", "+= number", "+= int8(number) + 1"), "3 7 hello 5 0 {}"},
		{toy("init", last, `func init() { fmt.Print("x") }; `+last), "x" + soundOutput},
		{toy("initializer", last, `var _, _ = fmt.Print("y"); `+last), "y" + soundOutput},
		{toy("interface", last, `func (greeter) String() string { return "g" }; `+last), "3 7 hello 3 0 g"},
		{toy("clashing-import", imports, `import fmt "log"`, "fmt.Println", "fmt.SetFlags(0); fmt.Print"), "3 7hello3 0 {}"},
	}
	built := buildCases(t, cases)
	g := NewWithT(t)
	for _, c := range cases {
		g.Expect(built.own).To(HaveKey(c.Name))
		g.Expect(outputOf(t, built.own[c.Name])).To(Equal(c.prints), c.Name)
	}
}

func TestABadMutantIsNamed(t *testing.T) {
	for problem, bad := range map[string]mutant{
		"undefined: missing": toy("bad", `"hello"`, "missing"),
		"expected":           toy("bad", `"hello"`, "(("),
		"changes no code":    toy("bad", "// Command toy", "// Toy"),
		"0 times, not once":  toy("bad", "text that it lacks", ""),
		"2 times, not once":  toy("bad", "100", ""),
	} {
		_, err := buildToy(t, toy("good", "return total", "return 0"), bad)
		NewWithT(t).Expect(err).To(MatchError(And(
			ContainSubstring("the mutant bad "), ContainSubstring(problem), Not(ContainSubstring("good")),
		)))
	}
}

func TestASoundRunRecordsTheChangesThatItComesTo(t *testing.T) {
	g := NewWithT(t)
	built, err := buildToy(t,
		toy("in-a-loop", "total += number", "total -= number"),
		toy("condition", "total > 100", "total > 1"),
		toy("branch-not-taken", "total = 100", "total = 99"),
		toy("case-not-taken", "= -1", "= -2"),
		toy("new-case", "= -1", "= -1; default: total = 0"),
		toy("new-branch", "total = 100", "total = 100 } else { total = 0"),
	)
	g.Expect(err).NotTo(HaveOccurred())
	record := filepath.Join(t.TempDir(), "reach")
	g.Expect(outputOf(t, built.shared, selector.ReachVariable+"="+record)).To(Equal(soundOutput))
	names, err := os.ReadFile(record)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(strings.Fields(string(names))).To(ConsistOf("in-a-loop", "condition", "new-branch", "new-case"))
}
