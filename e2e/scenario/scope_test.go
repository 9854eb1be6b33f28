package scenario_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

func TestWhatAScopeOwns(t *testing.T) {
	const filter, annotation = "metal.ironcore.dev/watch-filter", "metal.ironcore.dev/scope"
	objects := []scenario.Scoped{
		{Name: "plain"},
		{Name: "filtered", Labels: map[string]string{filter: "a"}},
		{Name: "empty-filter", Labels: map[string]string{filter: ""}},
		{Name: "zoned", Labels: map[string]string{"zone": "x"}},
		{Name: "annotated", Annotations: map[string]string{annotation: "blue"}},
		{Name: "powered", Namespace: "team", Spec: func() map[string]any { return map[string]any{"power": "On"} }},
	}
	for scope, want := range map[string][]string{
		"":                                {"plain", "zoned", "annotated", "powered"},
		"watchFilter: a":                  {"filtered"},
		"labelSelector: 'zone in (x, y)'": {"zoned"},
		"labelSelector: '!zone'":          {"plain", "filtered", "empty-filter", "annotated", "powered"},
		"scopeAnnotation: blue":           {"annotated"},
		"scopeAnnotation: ''":             {"plain", "zoned", "powered"},
		`expression: "object.spec.power == 'On'"`:           {"powered"},
		`expression: "object.metadata.namespace != 'team'"`: {"plain", "zoned", "annotated"},
	} {
		t.Run(scope, func(t *testing.T) {
			g := NewWithT(t)
			loaded, err := load(t, "s.yaml", header+"instances: [{name: i, "+scope+"}]\nsteps:"+ok)
			g.Expect(err).NotTo(HaveOccurred())
			var owned []string
			for _, object := range objects {
				if loaded[0].Instances[0].Owns(object) {
					owned = append(owned, object.Name)
				}
			}
			g.Expect(owned).To(Equal(want))
		})
	}
}

func TestAMoveIsGivenTheScopeOfItsTarget(t *testing.T) {
	for scope, want := range map[string][]string{
		"":                                      {"--to="},
		"watchFilter: a":                        {"--to=a"},
		"labelSelector: zone=x":                 {"--label=zone", "--to=x"},
		"watchFilter: a, scopeAnnotation: blue": {"--annotation", "--to=blue"},
	} {
		g := NewWithT(t)
		loaded, err := load(t, "s.yaml", header+"instances: [{name: i, "+scope+"}]\nsteps:\n- move: {object: Server/a, to: i}"+ok)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(loaded[0].Steps[0].Edit.Move.Flags).To(Equal(want))
	}
}

func TestProblemsInScopesAndMoves(t *testing.T) {
	for _, c := range []struct{ scope, entry, step, want string }{
		{step: "move: {object: BMCUser/a, to: i}", want: `7: unknown kind to move "BMCUser"`},
		{step: "move: {object: Server/a, to: i, force: true}", want: "7: force needs allowBusy: true"},
		{step: "move: {object: Server/a, to: i, allowBusy: true, within: 0s}", want: "7: within must be above zero"},
		{scope: "labelSelector: 'a in'", want: "4: labelSelector:"},
		{scope: "labelSelector: a, watchFilter: b", want: "4: labelSelector replaces watchFilter"},
		{scope: "expression: 'object.'", want: "4: expression, at column 8"},
		{scope: "expression: '1'", want: "4: expression gives int"},
		{scope: "expression: 'has(object.status)'", want: `4: unknown field "status"`},
		{scope: "labelSelector: zone=x", entry: "owner: i", want: "5: BMCSecret/a would be outside the scope of its owner i"},
		{scope: `expression: "object.kind == 'BMCSecret'"`, entry: "owner: i", want: "5: BMC/a would be outside the scope"},
		{entry: "owner: i, labels: {metal.ironcore.dev/watch-filter: x}", want: "5: labels: owner sets"},
		{step: "move: {object: Server/a}", want: "7: move needs to"},
		{step: "move: {object: Server/a, to: j}", want: `7: unknown instance "j"`},
		{scope: "labelSelector: 'zone in (x, y)'", step: "move: {object: Server/a, to: i}", want: "7: the labelSelector of i is not key=value"},
	} {
		t.Run(c.want, func(t *testing.T) {
			step := ""
			if c.step != "" {
				step = "- " + c.step
			}
			_, err := load(t, "s.yaml", header+"instances: [{name: i, "+c.scope+"}]\nfleet: [{name: a, "+c.entry+"}]\nsteps:\n"+step+ok)
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring("dir/s.yaml:" + c.want)))
		})
	}
}
