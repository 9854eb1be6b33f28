package main

import (
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

func discovery(ctx context.Context, results *table) error {
	var seconds []float64
	for _, more := range []string{"", ", {name: hanging, count: 5, owner: prod, unreached: true}"} {
		faults := "{name: slow, request: {bmc: node}, delay: 100ms}"
		if more != "" {
			faults += ", {name: silent, request: {bmc: hanging}, hold: true}"
		}
		scenario := fmt.Sprintf("instances: [{name: prod, started: false, args: [%s]}]\nfleet: [{name: node, count: 50, owner: prod}%s]\nfaults: [%s]", usualPace, more, faults)
		err := withLab(ctx, scenario, func(t *trial) {
			// A quick server has left Discovery before a slow one gets there.
			seconds = append(seconds, t.do(`[{instance: {name: prod, do: start}},
				{eventually: {objects: Server, expr: "object.status.state in ['Discovery', 'Available']", count: 50, within: 10m}}]`))
		})
		if err != nil {
			return err
		}
		if more == "" {
			results.atMost("50 BMCs at 100 ms, from start to Discovery", "%.1f s", seconds[0], 10)
		}
	}
	results.atMost("  with 5 more that hang, as a multiple", "%.2f", seconds[1]/seconds[0], 1.2)
	return nil
}

var shards = []string{"a", "b", "c"}

func shardedFleet(size int) string {
	var instances, fleet []string
	for i, shard := range shards {
		instances = append(instances, fmt.Sprintf("{name: %[1]s, watchFilter: %[1]s, started: false, args: [%s]}", shard, usualPace))
		fleet = append(fleet, fmt.Sprintf("{name: %[1]s, owner: %[1]s, count: %d}", shard, (size+i)/len(shards)))
	}
	return fmt.Sprintf("instances: [%s]\nfleet: [%s]", strings.Join(instances, ", "), strings.Join(fleet, ", "))
}

func scale(ctx context.Context, results *table) error {
	const small, large, claims = 100, 1000, 500
	seconds := map[int]float64{}
	var binding float64
	for _, size := range []int{small, large} {
		err := withLab(ctx, shardedFleet(size), func(t *trial) {
			for _, shard := range shards {
				seconds[size] += t.do("instance: {name: %s, do: start}", shard)
			}
			seconds[size] += t.awaitServers("Available", size)
			if size == large {
				t.do("eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: %d, within: 10m}", size)
				binding = t.create(claims, newClaim) + t.do("eventually: {objects: ServerClaim, match: {status: {phase: Bound}}, count: %d, within: 10m}", claims)
			}
		})
		if err != nil {
			return err
		}
	}
	results.atMost("1,000 BMCs over 3 instances, from start to Available", "%.1f s", seconds[large], 120)
	results.atMost("  as a multiple of the time for 100", "%.1f", seconds[large]/seconds[small], 12)
	results.atMost("500 claims at once, until all are bound, none twice", "%.1f s", binding, 60)
	return nil
}

func inShard(shard, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: "default", Name: name, Labels: map[string]string{v1alpha1.WatchFilterLabel: shard}}
}

func newClaim(i int) client.Object {
	return &v1alpha1.ServerClaim{ObjectMeta: inShard(shards[i%len(shards)], fmt.Sprint("claim-", i)), Spec: v1alpha1.ServerClaimSpec{Image: "os", Power: v1alpha1.PowerOn}}
}
