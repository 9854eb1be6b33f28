package scenario_test

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

func TestProblemsInTheWorldAndItsSteps(t *testing.T) {
	const world = "actors: [{name: ironic}]\n" + lab
	for step, want := range map[string]string{
		"hardware: {bmc: [far, nope], do: unplug}":                        `unknown BMC "nope"`,
		"hardware: {bmc: far, do: unplg}":                                 `did you mean "unplug"?`,
		"hardware: {bmc: far}":                                            "needs one of do, password, network",
		"hardware: {bmc: far, do: plug, network: b}":                      "takes only one of do and network",
		"hardware: {bmc: far, network: c}":                                `unknown network "c"`,
		"hardware: {bmc: far, do: replaceBoard, system: 1}":               "system must be from 0 to 0",
		"hardware: {bmc: far, do: plug, user: root}":                      "user goes only with password",
		"host: {bmc: [rack, far], bios: {Turbo: x}}":                      "Turbo",
		"delete: {objects: Server, object: Server/a}":                     "takes only one of object and objects",
		"delete: {object: Server/a, selector: a=b}":                       "selector has no meaning beside object",
		"delete: {objects: Server, selector: }":                           "selector is empty",
		"label: {objects: Server, selector: 'a in', set: {a: b}}":         "selector:",
		"patch: {objects: Server, merge: {spec: {powr: On}}}":             `unknown field "powr"`,
		"run: {as: prod, command: [./x]}":                                 `unknown actor "prod"`,
		"run: {as: ironic, command: 'echo hello'}":                        "without a shell",
		"run: {as: ironic, command: [x, '${bmc.far.uri}']}":               `did you mean "url"?`,
		"never: {request: {from: ironic/0}}":                              "ironic is an actor, which has no replicas",
		"never: {log: {from: prod}}":                                      "log needs contains",
		"never: {sequence: [{request: {op: Power}}]}":                     "at least two items",
		"never: {sequence: [{request: {op: Powr}}, {}]}":                  "an item of a sequence needs one of request, api",
		"never: {sequence: [{request: {op: []}}, {api: {verb: get}}]}":    "op is empty",
		"never: {sequence: [{request: {}}, {api: {}}], count: 1}":         "count has no meaning beside sequence",
		"never: {bmc: far, match: {bootedFrom: pxe}}":                     `unknown value "pxe"`,
		"fault: {name: f, drop: true, probability: 5}":                    "probability must be between 0 and 1",
		"fault: {name: f, drop: true, when: {power: on}}":                 `unknown power "on"`,
		"fault: {name: f, applied: true}":                                 "applied needs a status",
		"fault: {name: f, request: {op: Connect}, truncate: true}":        "a connection can only suffer",
		"fault: {name: f, api: {from: ironic}, drop: true}":               "only an instance's calls pass through the faults",
		"fault: {name: f, api: {from: prod}, drop: true, when: {}}":       "when has no meaning for the API server",
		"fault: {name: f, api: {from: prod}, status: 409, applied: true}": "use 500 or above",
	} {
		t.Run(step, func(t *testing.T) {
			_, err := load(t, "s.yaml", world+"- "+step+ok)
			g := NewWithT(t)
			g.Expect(err).To(MatchError(ContainSubstring(want)))
			g.Expect(strings.Split(err.Error(), "\n")).To(HaveEach(HavePrefix("dir/s.yaml:8: ")))
		})
	}
	for keys, want := range map[string]string{
		"timeScale: -1":                                    "timeScale must be from 0",
		"actors: [{name: prod}]":                           `the name "prod" is taken`,
		"actors: [{name: a, command: []}]":                 "command needs a program",
		"actors: [{name: a, env: {A=B: c}}]":               "no variable's name",
		"actors: [{name: a, env: {A: '${bmc.nope.url}'}}]": `unknown BMC "nope"`,
	} {
		_, err := load(t, "s.yaml", keys+"\n"+lab+ok)
		NewWithT(t).Expect(err).To(MatchError(And(HavePrefix("dir/s.yaml:1: "), ContainSubstring(want))))
	}
}

func TestWaitsGrowWithTheTimeScale(t *testing.T) {
	loaded, err := load(t, "s.yaml", "timeScale: 0.5\n"+lab+"- eventually: {request: {}}\n- eventually: {request: {}, within: 1s}")
	g := NewWithT(t)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(loaded[0].Steps).To(HaveExactElements(HaveField("Eventually.Within", 150*time.Second), HaveField("Eventually.Within", time.Second)))
}

func TestIndexLabelsMustKeepEveryBMCInScope(t *testing.T) {
	const fleet = header + "instances: [{name: prod, labelSelector: 'slot in (0,1)'}]\nfleet: [{name: rack, owner: prod, labels: {slot: '${index}'}, count: "
	g := NewWithT(t)
	g.Expect(load(t, "s.yaml", fleet+"2}]\nsteps:"+ok)).To(HaveLen(1))
	g.Expect(load(t, "s.yaml", fleet+"3}]\nsteps:"+ok)).Error().To(MatchError(ContainSubstring("rack-2 would be outside the scope")))
}

func TestScenariosAreChosenBeforeTheirProblemsCount(t *testing.T) {
	named := func(name, rest string) string {
		return strings.Replace(lab, "name: s\n", "name: "+name+"\n", 1) + rest + "\n"
	}
	folder := fstest.MapFS{}
	for name, text := range map[string]string{
		"two.yaml":    named("good", ok) + "---\n" + named("typo", "- nevr: {}"),
		"matrix.yaml": "matrix: {op: [Power, Powr]}\n" + named("m", "- include: steps.yaml"),
		"steps.yaml":  "- never: {request: {op: '${matrix.op}'}}",
		"stray.yaml":  "a: b",
	} {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	choose := func(wanted string) (names []string, troubled int, err error) {
		loaded, err := scenario.Loader{
			Choose: func(name string, _ []string) bool { return name == wanted },
			LeftOut: func(problems error) {
				if problems != nil {
					troubled++
				}
			},
		}.LoadFS(folder, "dir")
		for _, s := range loaded {
			names = append(names, s.Name)
		}
		return names, troubled, err
	}
	g := NewWithT(t)
	for _, name := range []string{"good", "m-Power"} {
		names, troubled, err := choose(name)
		g.Expect(names, err).To(Equal([]string{name}))
		g.Expect(troubled).To(Equal(3))
	}
	_, _, err := choose("m-Powr")
	g.Expect(err).To(MatchError(HavePrefix(`dir/steps.yaml:1: unknown op "Powr"`)))

	folder["torn.yaml"] = &fstest.MapFile{Data: []byte("name: [good")}
	_, _, err = choose("good")
	g.Expect(err).To(MatchError(HavePrefix("dir/torn.yaml:1: invalid YAML")))
}
