package scenario_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

func titles(steps []scenario.Step) (list []string) {
	for _, step := range steps {
		list = append(list, step.Title)
	}
	return list
}

func TestEachAndIncludeBecomePlainSteps(t *testing.T) {
	g := NewWithT(t)
	loaded, err := load(t, "s.yaml", lab+`- name: all
  each: {host: [rack-0, rack-1], action: [{do: reboot}]}
  steps:
    - {include: parts/act.yaml, with: {claim: "for-${each.host}"}}
- never: {request: {op: Write}, since: all}`,
		"parts/act.yaml", `- name: act
  host: {bmc: "${each.host}", do: "${each.action.do}"}
- apply: claim.yaml
- holds: {request: {op: Read}, since: act}`,
		"parts/claim.yaml", `{apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: "${with.claim}"}}`)
	g.Expect(loaded, err).To(HaveLen(1))

	steps := loaded[0].Steps
	g.Expect(titles(steps)).To(HaveExactElements(
		"act: host bmc: rack-0, do: reboot", "apply ServerClaim/for-rack-0", HavePrefix("holds"),
		"act (2): host bmc: rack-1, do: reboot", "apply ServerClaim/for-rack-1", HavePrefix("holds"), HavePrefix("never")))
	g.Expect([]string{steps[2].Holds.Since, steps[5].Holds.Since, steps[6].Never.Since}).To(Equal([]string{"act", "act (2)", "act"}))
	g.Expect(steps[4]).To(And(HaveField("File", "dir/parts/act.yaml"), HaveField("Line", 3),
		HaveField("Origin", "included at dir/s.yaml:10 with claim=for-rack-1; host=rack-1, action={do: reboot}")))
	g.Expect(steps[6]).To(And(HaveField("File", "dir/s.yaml"), HaveField("Origin", "")))
}

func TestAMatrixReachesIncludedSteps(t *testing.T) {
	loaded, err := load(t, "s.yaml", "matrix: {op: [Power, Media]}\n"+lab+"- include: a.yaml", "a.yaml", `- never: {request: {op: "${matrix.op}"}}`)
	g := NewWithT(t)
	g.Expect(loaded, err).To(HaveLen(2))
	g.Expect(loaded[1].Steps[0].Title).To(Equal("never request: {op: Media}"))
}

func TestProblemsInEachAndIncludeNameTheLineAndTheValue(t *testing.T) {
	values := func(n int) string { return "[" + strings.Repeat("a, ", n-1) + "a]" }
	var chain []string
	for i := range scenario.MaxNesting + 1 {
		chain = append(chain, fmt.Sprintf("deep%d.yaml", i), fmt.Sprintf("- include: deep%d.yaml", i+1))
	}
	const reboot = "host: {bmc: far, do: reboot}"
	for _, c := range []struct {
		step, want string
		files      []string
	}{
		{"{each: {h: [far, nope]}, steps: [{host: {bmc: '${each.h}', do: reboot}}]}", `dir/s.yaml:7: unknown BMC "nope"; choose from far, rack, rack-0, rack-1 (h=nope)`, nil},
		{"{each: {password: [hunter2]}, steps: [{clear: x}]}", "there are none (password=...)", nil},
		{"{each: {h: [a]}, steps: [{clear: '${each.hh}'}]}", `${each.hh}: unknown name of an enclosing each "hh"; did you mean "h"?`, nil},
		{"{each: {h: [a]}, steps: [{each: {h: [b]}, steps: [{" + reboot + "}]}]}", "an enclosing each has the name h already", nil},
		{"{each: {h: []}, steps: [{" + reboot + "}]}", "each: h has no values", nil},
		{"{each: [a], steps: [{" + reboot + "}]}", "each needs a map", nil},
		{"{each: {h: [a]}}", "each needs steps", nil},
		{"{each: {h: [a]}, steps: [{" + reboot + "}], clear: x}", `beside each: unknown key "clear"`, nil},
		{"{each: {h: [a, b]}, steps: [{fault: {name: f, drop: true}}]}", `two faults are named "f" (h=b)`, nil},
		{"{each: {h: [a]}, steps: [{name: n, " + reboot + "}, {name: n, " + reboot + "}]}", `two steps are named "n"`, nil},
		{"{each: {a: " + values(20) + ", b: " + values(20) + "}, steps: [{" + reboot + "}]}", "each has more than the limit of 256", nil},
		{"{each: {a: " + values(200) + "}, steps: [{each: {b: " + values(200) + "}, steps: [{each: {c: " + values(200) + "}, steps: [{" + reboot + "}]}]}]}", "more than the limit of 10000 steps", nil},
		{"{" + reboot + ", with: {a: b}}", "with has no meaning without include", nil},
		{"include: absent.yaml", "dir/s.yaml:7: open absent.yaml", nil},
		{"include: /dev/null", "/dev/null is not a regular file", nil},
		{"include: s.yaml", "include goes round in a circle: dir/s.yaml includes dir/s.yaml", nil},
		{"include: a.yaml", "dir/b/b.yaml:1: include goes round in a circle: dir/s.yaml includes dir/a.yaml includes dir/b/b.yaml includes dir/a.yaml",
			[]string{"a.yaml", "- include: b/b.yaml", "b/b.yaml", "- include: ../a.yaml"}},
		{"include: deep0.yaml", "nested deeper than the limit of 16", chain},
		{"include: a.yaml", `dir/a.yaml:2: unknown key "doo"; did you mean "do"? (included at dir/s.yaml:7)`, []string{"a.yaml", "#\n- host: {bmc: far, doo: reboot}"}},
		{"include: a.yaml", "dir/a.yaml holds no step", []string{"a.yaml", "# nothing"}},
		{"include: a.yaml", "for an object, use apply", []string{"a.yaml", "{apiVersion: v1, kind: Secret}"}},
		{"{include: a.yaml, with: {claim: a}}", `unknown name in the include's with "clam"`, []string{"a.yaml", "- clear: ${with.clam}"}},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, err := load(t, append([]string{"s.yaml", lab + "- " + c.step + ok}, c.files...)...)
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring(c.want)))
		})
	}
}

func TestAProblemThatEveryRoundHasIsReportedOnce(t *testing.T) {
	_, err := load(t, "s.yaml", lab+"- {each: {n: [1, 2, 3]}, steps: [{clear: x}]}"+ok)
	NewWithT(t).Expect(err).To(MatchError(`dir/s.yaml:7: unknown active fault "x"; there are none (n=1)`))
}

const saveServer = "- save: {as: v, object: ServerClaim/default/web, expr: object.spec.serverRef.name}\n"

func TestAStepWithSavedValuesIsReadAgainWithThem(t *testing.T) {
	g := NewWithT(t)
	loaded, err := load(t, "s.yaml", lab+saveServer+`- holds: {object: "Server/${saved.v}", match: {metadata: {name: "${saved.v}"}}}
- holds: {request: {bmc: far}, count: "${saved.v}"}
- apply: named.yaml`, "named.yaml", `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: "${saved.v}"}}`)
	g.Expect(err).NotTo(HaveOccurred())
	steps := loaded[0].Steps
	with := func(value any) map[string]any { return map[string]any{"v": value} }

	g.Expect(steps[0].Resolve(nil)).To(BeIdenticalTo(&steps[0]))
	g.Expect(steps[1].Resolve(with("007"))).To(And(HaveField("Title", ContainSubstring("${saved.v}")), HaveField("Origin", "saved.v=007"),
		HaveField("Holds.Object.Name", "007"), HaveField("Holds.Match", HaveKeyWithValue("metadata", HaveKeyWithValue("name", "007")))))
	g.Expect(steps[2].Resolve(with(int64(3)))).To(HaveField("Holds.Count.Min", 3))
	g.Expect(steps[2].Resolve(with("many"))).Error().To(MatchError(`dir/s.yaml:9: expected a whole number, found "many"`))
	applied, err := steps[3].Resolve(with("a: {b}"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(applied.Edit.Apply[0].Object["data"]).To(Equal(map[string]any{"a": "a: {b}"}))
}

func TestAValueThatIsSavedFromASecretIsNotShown(t *testing.T) {
	loaded, err := load(t, "s.yaml", lab+"- save: {as: v, object: Secret/default/a, expr: object.data.key}\n- holds: {log: {contains: 'is ${saved.v}'}}")
	g := NewWithT(t)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(loaded[0].Steps[1].Resolve(map[string]any{"v": "hunter2"})).To(And(
		HaveField("Holds.Log.Contains", "is hunter2"), HaveField("Origin", ""), HaveField("Title", Not(ContainSubstring("hunter2")))))
}

func TestProblemsThatNoSavedValueCouldMend(t *testing.T) {
	for step, want := range map[string]string{
		`holds: {object: "Server/${saved.v}", match: {spec: {powr: On}}}`: `unknown field "powr"`,
		`holds: {object: "Server/${saved.w}", exists: true}`:              `unknown name of an earlier save "w"`,
		`save: {as: a.b, object: Server/a, expr: object.spec}`:            "use letters, digits",
		`save: {as: a, object: Server/a, expr: object.spek}`:              `unknown field "spek"`,
	} {
		_, err := load(t, "s.yaml", lab+saveServer+"- "+step+ok)
		NewWithT(t).Expect(err).To(MatchError(And(HavePrefix("dir/s.yaml:8: "), ContainSubstring(want))))
	}
}
