package scenario_test

import (
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/controlplane"
	"github.com/bmclab-dev/bmclab/operator/config"
)

const (
	header = "apiVersion: bmclab/v1\nkind: Scenario\nname: s\n"
	// The first step after this stands on line 7.
	lab = header + "instances: [{name: prod}]\nfleet: [{name: rack, count: 2, owner: prod}, {name: far, network: b}]\nsteps:\n"
	ok  = "\n- never: {request: {op: Write}}\n"
)

// readCRDs reads them once, since most tests load many scenarios.
var readCRDs = sync.OnceValues(func() ([]*apiextensionsv1.CustomResourceDefinition, error) { return controlplane.ReadCRDs(config.CRDs) })

func load(t *testing.T, files ...string) ([]*scenario.Scenario, error) {
	t.Helper()
	crds, err := readCRDs()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	folder := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		folder[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return scenario.Loader{CRDs: crds}.LoadFS(folder, "dir")
}

func TestDefaults(t *testing.T) {
	g := NewWithT(t)
	loaded, err := load(t, "s.yml", lab+"- eventually: {request: {bmc: [rack, far], network: default}}")
	g.Expect(err).NotTo(HaveOccurred())
	s := loaded[0]
	g.Expect(s.Grace).To(Equal(scenario.DefaultGrace))
	g.Expect(s.Instances[0]).To(And(HaveField("Started", true), HaveField("Replicas", 1), HaveField("Networks", []string{"default", "b"})))
	g.Expect(s.Fleet).To(HaveExactElements(HaveField("Enroll", scenario.EnrollBMC), HaveField("Enroll", scenario.EnrollNone)))
	g.Expect(s.Steps[0].Eventually).To(And(
		HaveField("Within", scenario.DefaultWithin), HaveField("Count.Min", 1), HaveField("Request.BMCs", []string{"rack-0", "rack-1"})))
}

func TestUnquotedWordsAreTextWhereTextIsExpected(t *testing.T) {
	g := NewWithT(t)
	loaded, err := load(t, "s.yaml", lab+`- apply: parts/settings.yaml
- holds: {object: Server/a, match: {spec: {power: On, unclaimable: True}, status: {conditions: [{status: False}]}}}`,
		"parts/settings.yaml", `apiVersion: metal.ironcore.dev/v1alpha1
kind: BIOSSettings
metadata: {name: a, labels: {live: true}}
spec: {version: 2.10, settingsFlow: [{name: 1, priority: 1, settings: {A: True, B: 007}}]}`)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(loaded).To(HaveLen(1))

	object := loaded[0].Steps[0].Edit.Apply[0]
	g.Expect(object.GetLabels()).To(Equal(map[string]string{"live": "true"}))
	g.Expect(object.Object["spec"]).To(Equal(map[string]any{"version": "2.10", "settingsFlow": []any{
		map[string]any{"name": "1", "priority": int64(1), "settings": map[string]any{"A": "True", "B": "007"}},
	}}))
	g.Expect(loaded[0].Steps[1].Holds.Match).To(Equal(map[string]any{
		"spec":   map[string]any{"power": "On", "unclaimable": true},
		"status": map[string]any{"conditions": []any{map[string]any{"status": "False"}}},
	}))
}

func TestAProfileIsReadFromWhereItsScenarioIs(t *testing.T) {
	g := NewWithT(t)
	loaded, err := load(t, "s.yaml", header+"instances: [{name: prod}]\nfleet: [{name: a, profile: acme.yaml}]\nsteps:"+ok, "acme.yaml", "{name: acme, extends: dell}")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(loaded[0].Fleet[0].Spec("a").Validate()).To(Succeed())
}

func TestAWholePlaceholderTakesItsType(t *testing.T) {
	expanded := scenario.Expand(
		map[string]any{"port": "${bmc.a.b.port}", "urls": []any{"${bmc.a.b.scheme}://${bmc.a.b.ip}:${bmc.a.b.port}", "${HOME}"}},
		map[string]scenario.BMCValues{"a.b": {IP: "127.0.0.1", Port: 8443, Scheme: "https"}})
	NewWithT(t).Expect(expanded).To(Equal(map[string]any{"port": int64(8443), "urls": []any{"https://127.0.0.1:8443", "${HOME}"}}))
}

func TestProblemsInSteps(t *testing.T) {
	for step, want := range map[string]string{
		"Never: {request: {}}":                      `unknown key "Never"; did you mean "never"?`,
		"{clear: a, never: {request: {}}}":          "a step takes only one of clear and never",
		"never:":                                    "never is empty",
		"never: {request: }":                        "request is empty",
		"never: {request: {from: pord}}":            `unknown instance "pord"; did you mean "prod"?`,
		"never: {request: {from: prod/1}}":          `unknown replica "1"; choose from 0`,
		"never: {request: {bmc: rack-2}}":           `unknown BMC "rack-2"`,
		"never: {request: {bmc: rack, network: b}}": "none of these BMCs is on that network",
		"never: {request: {op: power}}":             `unknown op "power"; did you mean "Power"?`,
		"never: {request: {op: []}}":                "op is empty",
		"never: {request: {path: /Systems/*}}":      "start it with /redfish",
		"never: {object: Server/a, expr: \"object.status.state == 'Availble'\"}":       "Available",
		"never: {request: {path: Systems}}":                                            "could match nothing",
		"never: {request: {}, within: 1s}":                                             "within has no meaning in never; use for",
		"never: {request: {}, match: {a: b}}":                                          "match has no meaning beside request",
		"never: {request: {}, since: later}":                                           `unknown earlier step "later"`,
		"never: {api: {subresource: stats}}":                                           `unknown subresource "stats"; did you mean "status"?`,
		"fault: {name: f, api: {verb: watch}, hold: true}":                             "api needs from",
		"fault: {name: f, api: {from: prod}, request: {op: Read}, hold: true}":         "takes only one of request and api",
		"fault: {name: f, api: {from: prod}}":                                          "no effect: give one of status, delay, drop, hold, holdReply, loseReply, truncate, expire",
		"fault: {name: f, api: {from: prod}, hold: false}":                             "no effect: give one of status, delay, drop, hold, holdReply, loseReply, truncate, expire",
		"fault: {name: f, api: {from: prod}, merge: {a: b}}":                           "merge has no meaning for the API server",
		"fault: {name: f, api: {from: prod, status: 200}, drop: true}":                 "status has no meaning in a fault",
		"fault: {name: f, api: {from: prod, foreign: true}, drop: true}":               "foreign has no meaning in a fault",
		"fault: {name: f, api: {from: prod}, status: 200}":                             "does not report success",
		"fault: {name: f, api: {from: prod, verb: get}, status: 409}":                  "only a write can conflict",
		"fault: {name: f, api: {from: prod, verb: get, selector: a}, drop: true}":      "only a list, a watch",
		"fault: {name: f, api: {from: prod, kind: BMC, object: Server/x}, drop: true}": "Server/x is of none of those kinds",
		"fault: {name: f, api: {from: prod, verb: list}, expire: true}":                "only a watch can expire",
		"fault: {name: f, api: {from: prod}, expire: true, hold: true}":                "hold has no meaning beside expire",
		"fault: {name: f, expire: true}":                                               "expire has no meaning for a BMC",
		"fault: {name: f, drop: true, for: 0s}":                                        "with for 0s it could never fire",
		"fault: {name: f, headers: {'a b': c}}":                                        `"a b" is no header's name`,
		"never: {api: {verb: post}}":                                                   `unknown verb "post"`,
		"never: {object: Server/a}":                                                    "object needs a test",
		"never: {object: Server/a, exists: }":                                          "exists is empty",
		"never: {object: Server/a, match: {}}":                                         "match needs a map with at least one key",
		"never: {object: Sever/a, exists: true}":                                       `unknown kind "Sever"; did you mean "Server"?`,
		"never: {object: ServerClaim/a, exists: true}":                                 "write ServerClaim/default/a",
		"never: {object: Server/a, match: {status: {State: x}}}":                       `unknown field "State"; did you mean "state"?`,
		"never: {object: Server/a, match: {status: x}}":                                `expected a map, found "x"`,
		"never: {object: Server/a, expr: 'object.'}":                                   "expr, at column 8",
		"never: {object: Server/a, expr: '1 + 1'}":                                     "expr gives int",
		"never: {object: Server/a, condition: {reason: x}}":                            "condition needs a type",
		"never: {object: Server/a, expr: 'object.status.stat == 1'}":                   `unknown field "stat"; did you mean "state"?`,
		"never: {object: Server/a, match: {status: {state: available}}}":               `unknown value "available"; did you mean "Available"?`,
		"never: {object: BMC/a, match: {spec: {serverLifecycle: x}}}":                  "choose from External, Managed",
		"never: {object: BMC/a, match: {spec: {protocol: {port: abc}}}}":               `expected a number, true or false, found "abc"`,
		"never: {bmc: far, match: {power: on}}":                                        `unknown value "on"; did you mean "On"?`,
		"never: {bmc: far, match: {bios: {ProcTurboMod: Enabled}}}":                    `unknown attribute "ProcTurboMod"`,
		"never: {objects: Server}":                                                     "objects needs one of all, any, count",
		"never: {objects: Server, any: false}":                                         "any takes only true",
		"never: {objects: Server, any: true, selector: 'a in'}":                        "selector:",
		"holds: {request: {}, count: {min: 0}}":                                        "checks nothing",
		"holds: {request: {}, count: {min: 2, max: 1}}":                                "no number of things fits",
		"never: {bmc: far, match: {pending: {}}}":                                      `unknown field "pending"`,
		"host: {bmc: far, do: restart}":                                                `unknown action "restart"`,
		"host: {bmc: far, system: 1, do: reboot}":                                      "system must be from 0 to 0",
		"host: {bmc: far, bios: {Nonesuch: x}}":                                        "Nonesuch",
		"instance: {name: prod}":                                                       "instance needs do",
		"clear: none":                                                                  `unknown active fault "none"`,
		"fault: {name: f, request: {status: 200}, drop: true}":                         "status has no meaning in a fault",
		"fault: {name: f, drop: true, hold: true}":                                     "effect",
		"refused: {delete: {object: BMC/a}}":                                           "refused needs message",
		"apply: {kind: BMC}":                                                           "an object needs apiVersion, kind and metadata.name",
		"apply: {apiVersion: v1, kind: BMC, metadata: {name: a}}":                      "the apiVersion of BMC is metal.ironcore.dev/v1alpha1",

		"apply: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a}, spec: {grup: x}}": `did you mean "group"?`,
		"never: {api: {selector: 'a in'}}": "selector:",

		"apply: absent.yaml": "absent.yaml",
		"label: {object: BMC/a, set: {a: '${bmc.rack.ip}'}}":          `unknown BMC "rack"`,
		"label: {object: BMC/a, set: {a: '${bmc.far.address}'}}":      `unknown field "address"`,
		"patch: {object: BMC/a, merge: {spec: {serverLifeCycle: x}}}": `did you mean "serverLifecycle"?`,
	} {
		t.Run(step, func(t *testing.T) {
			_, err := load(t, "s.yaml", lab+"- "+step+ok)
			g := NewWithT(t)
			g.Expect(err).To(MatchError(ContainSubstring(want)))
			g.Expect(strings.Split(err.Error(), "\n")).To(HaveEach(HavePrefix("dir/s.yaml:7: ")))
		})
	}
}

func TestProblemsInTheLab(t *testing.T) {
	const steps, prod = "\nsteps:" + ok, "instances: [{name: prod}]\n"
	for text, want := range map[string]string{
		"":                               "1: the file holds no scenario",
		"apiVersion: v1\nkind: Secret":   `1: not a scenario: apiVersion is "v1"`,
		header + prod + "steps: []":      "5: the scenario asserts nothing",
		header + "instances: []" + steps: "4: a scenario needs at least one item under instances",
		lab + ok + "---\n" + lab + ok:    `12: the name "s" is taken by the scenario at dir/s.yaml:1`,
		header + "instances: [{name: a}, {name: a}]" + steps:                `4: two instances are named "a"`,
		header + "instances: [{name: a/b}]" + steps:                         `4: name "a/b"`,
		header + "instances: [{name: a, watchFilter: a b}]" + steps:         "4: watchFilter:",
		header + prod + "fleet: [{name: a, count: 2}, {name: a-1}]" + steps: `5: the name "a-1" is taken`,

		header + "instances: [{name: a, networks: az}]\nfleet: [{name: a, network: az1}]" + steps: `4: unknown network "az"; did you mean "az1"?`,

		header + prod + "fleet: [{name: A}]" + steps:                          "5: name \"A\": objects are named after it",
		header + prod + "fleet: [{name: a, count: 0}]" + steps:                "5: count must be from 1 to 10000",
		header + prod + "fleet: [{name: a, count: 10000}, {name: b}]" + steps: "5: the fleet is larger than the limit",
		header + prod + "fleet: [{name: a, owner: nobody}]" + steps:           `5: unknown instance "nobody"`,
		header + prod + "fleet: [{name: a, enroll: unmanaged}]" + steps:       "5: enroll: unmanaged needs an owner",
	} {
		t.Run(want, func(t *testing.T) {
			_, err := load(t, "s.yaml", text)
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring("dir/s.yaml:" + want)))
		})
	}
}

func TestEveryProblemIsReportedAtOnce(t *testing.T) {
	_, err := load(t, "a.yaml", lab+"- clear: x\n- never: {request: {op: x}}", "b.yaml", "kind: Scenaro")
	g := NewWithT(t)
	g.Expect(err).To(HaveOccurred())
	g.Expect(strings.Split(err.Error(), "\n")).To(HaveExactElements(HavePrefix("dir/a.yaml:7:"), HavePrefix("dir/a.yaml:8:"), HavePrefix("dir/b.yaml:1:")))
}

// FuzzLoad looks for input that makes the loader panic.
func FuzzLoad(f *testing.F) {
	for _, step := range []string{
		"never: x", "never: [a]", "x", "~", "refused: x", "refused: {apply: [], message: x}", "apply: [[]]", "host: x", "fault: x", "instance: []",
		"patch: {object: x, merge: x}", "holds: {bmc: '', match: {power: On}}", "holds: {objects: '', all: true}", "label: x",
	} {
		f.Add(lab + "- " + step)
	}
	f.Fuzz(func(t *testing.T, text string) {
		loaded, err := load(t, "s.yaml", text)
		if err == nil && len(loaded) == 0 {
			t.Error("neither a scenario nor a problem")
		}
	})
}

func TestOnlyInstancesThatAFaultNamesAreProxied(t *testing.T) {
	g := NewWithT(t)
	const fault = "- fault: {name: f, api: {from: prod/0}, drop: true}"
	loaded, err := load(t, "direct.yaml", lab+ok[1:], "proxied.yaml", strings.Replace(lab, "name: s", "name: t", 1)+fault+ok)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(loaded).To(HaveExactElements(HaveField("Proxied", BeEmpty()), HaveField("Proxied", []string{"prod"})))
	g.Expect(loaded[0].Sequel().Parse("more", []byte(fault))).Error().To(MatchError(ContainSubstring("prod reaches the API server directly")))
}
