package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// hanging times the same changes to healthy hosts before and after most of the fleet begins to hang.
func hanging(ctx context.Context, results *table) error {
	const healthy, silent = 50, 150
	scenario := fmt.Sprintf(`instances: [{name: a, watchFilter: a, args: [%s]}]
fleet: [{name: healthy, count: %d, owner: a}, {name: silent, count: %d, owner: a, labels: {silent: "true"}}]`,
		usualPace, healthy, silent)

	var before, after []float64
	err := withLab(ctx, scenario, func(t *trial) {
		t.awaitReason("Server", "Available", healthy+silent)
		t.create(healthy, healthyClaim)
		t.awaitReason("ServerClaim", "Bound", healthy)
		t.awaitReason("ServerBootConfiguration", "Prepared", healthy)
		before = t.switchClaims(healthy)

		// An edit wakes the objects, which would otherwise meet the silence only at their next resync.
		t.do(`[{name: silence, fault: {name: silence, request: {bmc: silent}, hold: true}},
			{annotate: {objects: Server, selector: silent, set: {example.com/edited: "true"}}},
			{annotate: {objects: BMC, selector: silent, set: {example.com/edited: "true"}}},
			{eventually: {request: {bmc: silent, op: Read}, since: silence, count: {min: %d}, within: 10m}}]`, silent)
		after = t.switchClaims(healthy)
	})
	if err != nil {
		return err
	}
	results.note("50 of 200 hosts switched on or off at once", "%.2f s, at worst %.2f s", mean(before), slices.Max(before))
	results.note("  while the other 150 BMCs hang", "%.2f s, at worst %.2f s", mean(after), slices.Max(after))
	results.atMost("  as a multiple", "%.2f", mean(after)/mean(before), 1.2)
	return nil
}

func healthyClaim(i int) client.Object {
	server := &v1alpha1.Reference{Name: fmt.Sprintf("healthy-%d-system-0", i)}
	spec := v1alpha1.ServerClaimSpec{ServerRef: server, Image: "os", Power: v1alpha1.PowerOff}
	return &v1alpha1.ServerClaim{ObjectMeta: inShard("a", fmt.Sprint("claim-", i)), Spec: spec}
}

// switchClaims switches the healthy hosts on and off through their claims, and returns the seconds that each
// change took to reach them all. It goes on for longer than a request may hang, so the times include what follows a timeout.
func (t *trial) switchClaims(count int) (seconds []float64) {
	const atLeast = 50 * time.Second
	for began := time.Now(); time.Since(began) < atLeast && t.err == nil; {
		for _, power := range []v1alpha1.PowerState{v1alpha1.PowerStateOn, v1alpha1.PowerStateOff} {
			isSwitched := func(server *v1alpha1.Server) bool {
				return server.Spec.ServerClaimRef != nil && server.Status.PowerState == power
			}
			seconds = append(seconds, timeUntil(t, &v1alpha1.ServerList{}, count, isSwitched, func() {
				t.patch(count, healthyClaim, fmt.Sprintf(`{"spec": {"power": %q}}`, power))
			}))
			t.do("holds: {bmc: healthy, match: {power: %s}}", power)
		}
	}
	return seconds
}

func mean(values []float64) (result float64) {
	for _, value := range values {
		result += value / float64(len(values))
	}
	return result
}
