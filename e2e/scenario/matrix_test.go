package scenario_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAMatrixGivesAScenarioForEachCombination(t *testing.T) {
	g := NewWithT(t)
	loaded, err := load(t, "s.yaml", header+`matrix:
  vendor: [{profile: dell, quirks: [wedged, power-off-lag]}, {profile: hpe, quirks: []}]
  size: [2, 3]
description: ${matrix.size} of ${matrix.vendor.profile}
instances: [{name: prod}]
fleet: [{name: rack, profile: "${matrix.vendor.profile}", quirks: "${matrix.vendor.quirks}", count: "${matrix.size}"}]
steps:
- apply: note.yaml
- holds: {object: BMC/a, match: {spec: {protocol: {port: "${matrix.size}"}}}}`,
		"note.yaml", `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {"${matrix.vendor.profile}": "${matrix.size}"}}`)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(loaded).To(HaveExactElements(
		HaveField("Name", "s-dell-2"), HaveField("Name", "s-dell-3"), HaveField("Name", "s-hpe-2"), HaveField("Name", "s-hpe-3")))

	s := loaded[1]
	g.Expect(s.Description).To(Equal("3 of dell"))
	g.Expect(s.Fleet[0]).To(And(HaveField("Profile", "dell"), HaveField("Count", 3), HaveField("Quirks", []string{"wedged", "power-off-lag"})))
	g.Expect(s.Steps[0].Edit.Apply[0].Object["data"]).To(Equal(map[string]any{"dell": "3"}))
	g.Expect(s.Steps[1].Holds.Match).To(Equal(map[string]any{"spec": map[string]any{"protocol": map[string]any{"port": int64(3)}}}))
}

func TestTheNamesOfCombinations(t *testing.T) {
	const rest = "\ninstances: [{name: prod, args: '${matrix.v}'}]\nsteps:" + ok
	for text, want := range map[string][]string{
		"name: s\nmatrix: {v: ['--a=b c', 2.10]}":  {"s-a-b-c", "s-2.10"},
		"name: s\nmatrix: {v: [[a], []]}":          {"s-0", "s-1"},
		"name: ${matrix.v}-s\nmatrix: {v: [a, b]}": {"a-s", "b-s"},
	} {
		loaded, err := load(t, "s.yaml", "apiVersion: bmclab/v1\nkind: Scenario\n"+text+rest)
		g := NewWithT(t)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(loaded).To(HaveExactElements(HaveField("Name", want[0]), HaveField("Name", want[1])))
	}
}

func TestProblemsInAMatrix(t *testing.T) {
	many := "[" + strings.Repeat("a, ", 17) + "]"
	for _, c := range []struct{ matrix, entry, want string }{
		{"[a]", "", "4: matrix needs a map"},
		{"{v: []}", "", "4: matrix: v has no values"},
		{"{a.b: [x]}", "", `4: matrix: name "a.b"`},
		{"{v: [a, b]}", "", "4: matrix: nothing uses ${matrix.v}"},
		{"{v: [a, a]}", "network: '${matrix.v}'", `3: two combinations of the matrix are both named "s-a"`},
		{"{vendor: [dell]}", "profile: '${matrix.vendr}'", `6: ${matrix.vendr}: unknown name in the matrix "vendr"; did you mean "vendor"?`},
		{"{v: [{a: dell}, {b: hpe}]}", "profile: '${matrix.v.a}'", `6: ${matrix.v.a}, for the value on line 4: unknown key "a"; choose from b`},
		{"{v: [[a]]}", "network: 'az-${matrix.v}'", "6: ${matrix.v} is a list, which cannot be part of a text"},
		{"{v: [[a]]}", "labels: {'${matrix.v}': x}", "6: a key must be plain text"},
		{"{v: [a]}", "labels: {a: x, '${matrix.v}': x}", `6: duplicate key "a"`},
		{"{v: [1, x]}", "count: '${matrix.v}'", `6: count: expected a whole number, found "x"`},
		{"{v: " + many + ", w: " + many + "}", "", "4: the matrix has more than the limit of 256 combinations"},
		{"{v: " + many + "}", "quirks: [" + strings.Repeat("a,", 30_000) + "]", "4: more than the limit of 500000 values once the matrix"},
		{"{v: " + strings.Repeat("a", 5000) + "}", "network: '" + strings.Repeat("${matrix.v}", 1000) + "'", "6: the matrix fills in more than the limit"},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, err := load(t, "s.yaml", fmt.Sprintf("%smatrix: %s\ninstances: [{name: prod}]\nfleet: [{name: a, %s}]\nsteps:%s", header, c.matrix, c.entry, ok))
			g := NewWithT(t)
			g.Expect(err).To(HaveOccurred())
			g.Expect(strings.Split(err.Error(), "\n")).To(ConsistOf(HavePrefix("dir/s.yaml:" + c.want)))
		})
	}
}
