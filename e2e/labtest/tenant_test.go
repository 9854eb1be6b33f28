package labtest_test

import (
	"testing"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/labtest"
)

// The host runs throughout, so tenant-undisturbed must know of the fault to excuse the second binding.
func TestTheInvariantsKnowOfAFaultThatALaterStepSet(t *testing.T) {
	labtest.Start(t, labtest.NewRunner(t, e2e.Options{}), oneServer).Do(`
		- apply: &claim {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: a}, spec: {image: "os:1", power: On}}
		- eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}, match: {status: {powerState: "On"}}}
		- fault: {name: deaf, request: {op: Power}, status: 204}
		- delete: {object: ServerClaim/default/a}
		- eventually: {object: Server/node-system-0, condition: {type: Ready, reason: WaitingForPowerOff}}
		- fault: {name: lie, request: {op: Read, path: /redfish/v1/Systems/1}, merge: {PowerState: "Off"}}
		- apply: {<<: *claim, metadata: {name: b}}
		- eventually: {object: ServerClaim/default/b, match: {status: {phase: Bound}}}
	`)
}
