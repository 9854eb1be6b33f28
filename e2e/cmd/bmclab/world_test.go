package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// writeCapture writes a capture of two systems, of which the second has no UUID, and returns its folder.
func writeCapture(t *testing.T) string {
	dir := t.TempDir()
	system := func(id, more string) string {
		return fmt.Sprintf(`"@odata.type": "#ComputerSystem.v1_20_0.ComputerSystem", "Id": %[1]q, "Model": "Captured", "PowerState": "Off", %[2]s
			"Boot": {"BootSourceOverrideEnabled": "Disabled", "BootSourceOverrideTarget": "None", "BootSourceOverrideMode": "UEFI"},
			"Actions": {"#ComputerSystem.Reset": {"target": "/redfish/v1/Systems/%[1]s/Actions/ComputerSystem.Reset"}}`, id, more)
	}
	link := func(path string) string { return `{"@odata.id": "/redfish/v1/` + path + `"}` }
	for path, body := range map[string]string{
		"":           `"@odata.type": "#ServiceRoot.v1_15_0.ServiceRoot", "Systems": ` + link("Systems") + `, "Managers": ` + link("Managers"),
		"/Systems":   `"Members": [` + link("Systems/A") + `, ` + link("Systems/B") + `]`,
		"/Systems/A": system("A", `"UUID": "11111111-2222-4333-8444-555555555555",`),
		"/Systems/B": system("B", ""),
		"/Managers":  `"Members": [` + link("Managers/M") + `]`, "/Managers/M": `"@odata.type": "#Manager.v1_10_0.Manager", "Id": "M", "FirmwareVersion": "9.9"`,
	} {
		folder := filepath.Join(dir, "redfish/v1", path)
		NewWithT(t).Expect(os.MkdirAll(folder, 0o755)).To(Succeed())
		NewWithT(t).Expect(os.WriteFile(filepath.Join(folder, "index.json"), fmt.Appendf(nil, `{"@odata.id": "/redfish/v1%s", %s}`, path, body), 0o644)).To(Succeed())
	}
	return dir
}

// capturedWorld takes every hardware step on a capture, with time that passes.
func capturedWorld(t *testing.T) string {
	return fmt.Sprintf(`timeScale: 0.01
instances: [{name: prod}]
fleet: [{name: node, owner: prod, mockup: %q, add: uuid}]
steps:
  - eventually: {objects: Server, match: {status: {state: Available, powerState: Off, model: Captured}}, count: 2}
  - holds: {bmc: node, system: 1, match: {firmwareVersion: "9.9", power: Off}}
  - hardware: {bmc: node, do: replaceBoard, system: 1}
  - eventually: {object: Server/node-system-1, condition: {type: Ready, reason: UnknownSystem}}
  - holds: {object: Server/node-system-0, match: {spec: {systemUUID: "${bmc.node.uuid}"}}}
  - hardware: {bmc: node, do: replace}
  - never: {object: Server/node-system-0, match: {spec: {systemUUID: "${bmc.node.uuid}"}}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: UnknownSystem}}`, writeCapture(t))
}

func TestAFleetOfCapturesCanBeReplaced(t *testing.T) {
	t.Parallel()
	run(t, 0, "run", "--strict", scenarios(t, capturedWorld(t)))
}

func TestOnKindHardwareIsReplacedAndMoved(t *testing.T) {
	flag := nodeImageFlag(t)
	leavesNothing(t)
	const thereAndBack = `instances: [{name: east, networks: [az-a]}, {name: west, networks: [az-b], watchFilter: west, replicas: 2}]
fleet: [{name: rack, count: 2, owner: east, network: az-a}, {name: far, owner: west, network: az-a, unreached: true}]
steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - eventually: {request: {from: west, bmc: far, network: az-a}}
  - never: {request: {from: west, applied: true}}
  - name: there
    hardware: {bmc: [rack-1, far], network: az-b}
  - eventually: {request: {from: west, bmc: far, network: az-b, op: Login, applied: true}, within: 1m}
  - eventually: {request: {from: east, bmc: rack-1, network: az-b}, within: 1m}
  - eventually: {request: {from: east, bmc: rack-0, status: 200}, since: there}
  - never: {request: {from: east, network: az-b, applied: true}}
  - name: back
    hardware: {bmc: rack-1, network: az-a}
  - eventually: {request: {from: east, bmc: rack-1, status: 200}, since: back, within: 1m}
  - name: a new connection still has a sender
    hardware: {bmc: far, do: restart}
  - eventually: {request: {from: west, op: Login, applied: true}, since: a new connection still has a sender}`
	i := start(t, nil, "run", "--backend=kind", "--strict", flag,
		scenarios(t, capturedWorld(t), thereAndBack, "actors: [{name: ironic}]\n"+passes))
	i.Eventually(i.exited, 4*patience).Should(BeClosed())
	i.Expect(i.expectExit(0)).To(And(ContainSubstring("2 passed"), ContainSubstring("it has actors")))
}

func TestActorsAreRecordedAndNotJudged(t *testing.T) {
	t.Parallel()
	const world = `instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]
actors:
  - {name: ironic, env: {LOGIN: "${bmc.node.username}:${bmc.node.password}"}}
  - {name: daemon, command: [sh, -c, 'echo "ready in $PWD"; exec sleep 600']}
steps:
`
	const powerOn = `curl --fail --silent --user "$LOGIN" --header Content-Type:application/json --data "$2" "$1/redfish/v1/Systems/1/Actions/ComputerSystem.Reset"`
	file := scenarios(t,
		world+`  - run: {as: ironic, command: [./on.sh, "${bmc.node.url}", '{"ResetType": "On"}']}
  - run: {as: ironic, command: [kubectl, annotate, unmanagedserver/node, a=$HOME]}
  - holds: {sequence: [{request: {from: ironic, op: Power, applied: true}}, {api: {from: ironic, verb: get}}, {api: {from: ironic, verb: patch}}]}
  - holds: {object: UnmanagedServer/node, match: {metadata: {annotations: {a: $HOME}}}}
  - eventually: {log: {from: daemon, contains: ready in /}}
  - never: {request: {from: prod, op: Power}}`,
		world+`  - each: {status: [0, 7]}
    steps: [{run: {as: ironic, command: [sh, -c, 'echo "as $LOGIN"; exit ${each.status}']}}]`,
		world+"  - run: {as: ironic, command: [sleep, 600], within: 100ms}",
		world+"  - run: {as: ironic, command: ./absent.sh}",
		// A line without an end counts only once its process has ended.
		strings.Replace(world, "exec sleep 600", "printf bye; exit 9", 1)+"  - eventually: {log: {from: daemon, contains: bye}}")
	g := NewWithT(t)
	g.Expect(os.WriteFile(filepath.Join(filepath.Dir(file), "on.sh"), []byte("#!/bin/sh\n"+powerOn), 0o755)).To(Succeed())

	_, output := run(t, exitFailed, "run", "--strict", file)
	g.Expect(output).To(ContainSubstring("PASS s0"))
	g.Expect(output).To(MatchRegexp(`FAIL s1\n.*\n    at: status=7\n    it exited with status 7\n    as admin:\[redacted\]`))
	g.Expect(output).To(MatchRegexp(`FAIL s2\n.*\n    it had not ended within 100ms`))
	g.Expect(output).To(MatchRegexp(`FAIL s3\n.*\n    it could not be started: .*absent.sh`))
	g.Expect(output).To(MatchRegexp(`INCONCLUSIVE s4\n.*failed-actor: actor daemon exited with status 9`))
	g.Expect(output).NotTo(MatchRegexp(`Pw-|broken invariant|unreached`))
}

func TestEditsBySelectorAndSavedValues(t *testing.T) {
	t.Parallel()
	const rack = "instances: [{name: prod}]\nfleet: [{name: rack, count: 3, owner: prod, enroll: unmanaged, labels: {slot: '${index}'}}]\nsteps:\n"
	g, output := run(t, exitFailed, "run", "--strict", scenarios(t,
		rack+`  - label: {objects: UnmanagedServer, selector: "slot in (0,1)", set: {picked: "yes"}}
  - patch: {objects: UnmanagedServer, selector: picked, merge: {metadata: {annotations: {a: b}}}}
  - holds: {objects: UnmanagedServer, match: {metadata: {annotations: {a: b}}}, count: 2}
  - delete: {objects: UnmanagedServer, selector: "!picked"}
  - eventually: {object: UnmanagedServer/rack-2, exists: false}
  - holds: {objects: UnmanagedServer, count: 2}`,
		rack+"  - refused: {delete: {objects: BMC, selector: slot=3}, message: BMC}",
		rack+"  - save: {as: n, object: BMC/rack-0, expr: object.spec.endpointRef.name, within: 100ms}\n"+available,
		rack+"  - save: {as: n, object: BMC/rack-0, expr: object.kind}\n  - holds: {bmc: '${saved.n}', match: {power: Off}}",
		rack+"  - never: {log: {contains: Not-this-1}}\n  - hardware: {bmc: rack-0, password: Not-this-1, user: nobody}\n"+available))
	g.Expect(output).To(ContainSubstring("PASS s0"))
	for _, want := range []string{
		`s1\n.*\n    no BMC is selected`, `s2\n.*\n    no value within 100ms: BMC/rack-0: expr fails: no such key`,
		`s3\n.*\n    with the saved values, the step is not valid: .*unknown BMC "BMC"`, `s4\n.*\n    BMC "rack-0" has no account "nobody"`,
	} {
		g.Expect(output).To(MatchRegexp("FAIL " + want))
	}
	g.Expect(output).NotTo(ContainSubstring("Not-this-1"))
}

func TestTheProblemsOfScenariosThatAreLeftOutOnlyWarn(t *testing.T) {
	t.Parallel()
	file := scenarios(t, "tags: [good]\n"+passes, oneServer+"  - nevr: {}")
	g, output := run(t, 0, "list", "--tag", "good", file)
	g.Expect(output).To(MatchRegexp(`warning: 1 scenario.* such as .*:18: .*\nNAME.*\ns0 `))
	run(t, exitUsage, "lint", "--run", "s1", file)
	_, output = run(t, exitUsage, "run", "--run", "s2", file)
	g.Expect(output).To(And(ContainSubstring(`unknown key "nevr"`), ContainSubstring("none of the 2 scenarios")))
}
