package main

import (
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

var shards = []string{"a", "b", "c"}

// shardedFleet has an instance for each shard, which waits for a step to start it. If unreached, none is to come.
func shardedFleet(size int, unreached bool) string {
	var instances, fleet []string
	for i, shard := range shards {
		instances = append(instances, fmt.Sprintf("{name: %[1]s, watchFilter: %[1]s, started: false, args: [%s]}", shard, usualPace))
		fleet = append(fleet, fmt.Sprintf("{name: %[1]s, owner: %[1]s, count: %d, unreached: %t}", shard, (size+i)/len(shards), unreached))
	}
	return fmt.Sprintf("instances: [%s]\nfleet: [%s]", strings.Join(instances, ", "), strings.Join(fleet, ", "))
}

func scale(ctx context.Context, results *table) error {
	const small, large, claims = 100, 1000, 500
	seconds := map[int]float64{}
	var binding float64
	var written samples
	for _, size := range []int{small, large} {
		err := withLab(ctx, shardedFleet(size, false), func(t *trial) {
			seconds[size] = timeUntil(t, &v1alpha1.ServerList{}, size, isIn(v1alpha1.ServerStateAvailable), func() {
				for _, shard := range shards {
					t.do("instance: {name: %s, do: start}", shard)
				}
			})
			t.awaitReason("Server", "Available", size)
			if size == small {
				written = samplesOf(t.history())
			} else {
				binding = t.create(claims, newClaim) + t.do("eventually: {objects: ServerClaim, match: {status: {phase: Bound}}, count: %d, within: 10m}", claims)
			}
		})
		if err != nil {
			return err
		}
	}
	floor, err := timeFloor(ctx, large, written)
	if err != nil {
		return err
	}
	results.atMost("1,000 BMCs over 3 instances, from start to Available", "%.1f s", seconds[large], 120)
	results.atMost("  as a multiple of the time for 100", "%.1f", seconds[large]/seconds[small], 12)
	results.note("  a bare client, with 12 writes for each", "%.1f s", floor)
	results.atMost("  as a multiple of that", "%.2f", seconds[large]/floor, 2)
	results.atMost("500 claims at once, until all are bound, none twice", "%.1f s", binding, 60)
	return nil
}

func inShard(shard, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: "default", Name: name, Labels: map[string]string{v1alpha1.WatchFilterLabel: shard}}
}

func newClaim(i int) client.Object {
	return &v1alpha1.ServerClaim{ObjectMeta: inShard(shards[i%len(shards)], fmt.Sprint("claim-", i)), Spec: v1alpha1.ServerClaimSpec{Image: "os", Power: v1alpha1.PowerOn}}
}
