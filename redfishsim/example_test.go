package redfishsim_test

import (
	"fmt"
	"log"
	"time"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/clock"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// firstSystem stands for the client under test.
func firstSystem(fleet *redfishsim.Fleet, bmc *redfishsim.BMC) *schemas.ComputerSystem {
	client := must(gofish.Connect(gofish.ClientConfig{
		Endpoint: bmc.URL(), Username: bmc.Username(), Password: bmc.Password(), HTTPClient: fleet.Client(),
	}))
	return must(client.Service.Systems())[0]
}

func Example() {
	fleet := must(redfishsim.Start(redfishsim.Options{}, redfishsim.Spec{Name: "node", Profile: "dell"}))
	defer fleet.Close()
	bmc := fleet.BMC("node")

	must(firstSystem(fleet, bmc).Reset(schemas.OnResetType))

	fmt.Println(bmc.State().Systems[0].Power)
	for _, entry := range fleet.Journal().Select(journal.Filter{Ops: []journal.Op{journal.Write}}, 0) {
		fmt.Println(entry.Sender, entry.Op, entry.Body, entry.Status)
	}
	// Output:
	// On
	// 127.0.0.1 Power {"ResetType":"On"} 204
}

// The client sees an error, although the BMC did as it was asked.
func ExampleFleet_Faults() {
	fleet := must(redfishsim.Start(redfishsim.Options{}, redfishsim.Spec{Name: "node"}))
	defer fleet.Close()
	bmc := fleet.BMC("node")
	if err := fleet.Faults().Add(fault.Rule{
		Name: "lost", Request: journal.Filter{Ops: []journal.Op{journal.Power}}, Effect: fault.Effect{LoseReply: true},
	}); err != nil {
		fmt.Println(err)
	}

	_, err := firstSystem(fleet, bmc).Reset(schemas.OnResetType)

	fmt.Println("failed:", err != nil, "power:", bmc.State().Systems[0].Power, "fired:", fleet.Faults().Fired("lost"))
	// Output: failed: true power: On fired: 1
}

// A boot takes a lifelike minute on a clock that the test moves.
func ExampleOptions_clock() {
	now := clock.NewManual(time.Now())
	fleet := must(redfishsim.Start(redfishsim.Options{TimeScale: 1, Clock: now}, redfishsim.Spec{Name: "node"}))
	defer fleet.Close()
	bmc := fleet.BMC("node")

	must(firstSystem(fleet, bmc).Reset(schemas.OnResetType))
	for _, step := range []time.Duration{0, 3 * time.Second, time.Minute} {
		now.Advance(step)
		host := bmc.State().Systems[0]
		fmt.Println(host.Power, host.Stage)
	}
	// Output:
	// PoweringOn stopped
	// On post
	// On disk
}
