package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e"
)

func discovery(ctx context.Context, results *table) error {
	plain, err := timeDiscovery(ctx, underTest(), false)
	if err != nil {
		return err
	}
	results.atMost("50 BMCs at 100 ms, from start to Discovery", "%.1f s", plain, 10)
	hanging, err := timeDiscovery(ctx, underTest(), true)
	if err != nil {
		return err
	}
	results.atMost("  with 5 more that hang, as a multiple", "%.2f", hanging/plain, 1.2)

	const against = "  times faster than metal-operator v0.7.0"
	if *reference == "" {
		results.note(against, "not measured; it needs --reference")
		return nil
	}
	theirs, err := timeDiscovery(ctx, e2e.Options{Operator: *reference, CRDDir: *referenceCRDs, OperatorProfile: "metal-operator-v0.7"}, false)
	if err == nil {
		results.judge(against, fmt.Sprintf("%.0f, against %.0f s", theirs/plain, theirs), "at least 60", theirs/plain >= 60)
	}
	return err
}

// timeDiscovery returns the seconds from the start of an operator until 50 slow BMCs have their Servers in Discovery.
func timeDiscovery(ctx context.Context, operator e2e.Options, someHang bool) (seconds float64, err error) {
	const size = 50
	fleet, faults := fmt.Sprintf("{name: node, count: %d, owner: prod}", size), "{name: slow, request: {bmc: node}, delay: 100ms}"
	if someHang {
		fleet += ", {name: hanging, count: 5, owner: prod, unreached: true}"
		faults += ", {name: silent, request: {bmc: hanging}, hold: true}"
	}
	// As an instance's args, these would have to be among the flags that the operator's profile offers to scenarios.
	operator.OperatorArgs = append(strings.Split(usualPace, ", "), operator.OperatorArgs...)
	scenario := fmt.Sprintf("instances: [{name: prod, started: false}]\nfleet: [%s]\nfaults: [%s]", fleet, faults)
	err = withLabOf(ctx, operator, scenario, func(t *trial) {
		seconds = timeUntil(t, &v1alpha1.ServerList{}, size, isIn(v1alpha1.ServerStateDiscovery), func() {
			t.do("instance: {name: prod, do: start}")
		})
	})
	return seconds, err
}

func isIn(state v1alpha1.ServerState) func(*v1alpha1.Server) bool {
	return func(server *v1alpha1.Server) bool { return server.Status.State == state }
}
