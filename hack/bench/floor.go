package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/e2e/history"
)

// writes counts what an instance sends to the API server until a server is Available, with and without --quiet-enrolment.
func writes(ctx context.Context, results *table) error {
	const size = 10
	for _, flag := range []string{"--quiet-enrolment=false", "--quiet-enrolment"} {
		var count int
		scenario := fmt.Sprintf("instances: [{name: a, args: [%s, %s]}]\nfleet: [{name: node, count: %d, owner: a}]", usualPace, flag, size)
		err := withLab(ctx, scenario, func(t *trial) {
			t.awaitReason("Server", "Available", size)
			t.do("eventually: {settled: 1s}")
			for _, call := range t.history().Calls {
				if call.From != "" && call.IsWrite() && call.Resource.Resource != "leases" {
					count++
				}
			}
		})
		if err != nil {
			return err
		}
		results.atMost("API writes for a server until Available, with "+flag, "%.1f", float64(count)/size, 12)
	}
	return nil
}

func (t *trial) history() *history.History {
	latest := &history.History{}
	t.err = errors.Join(t.err, t.Await(t.ctx, 0, func(h *history.History) bool { latest = h; return true }))
	return latest
}

// samples are the objects that an instance wrote for one BMC, each as large as it got, by kind and name.
type samples map[string]*unstructured.Unstructured

const sampleBMC, sampleServer = "a-0", "a-0-system-0"

func samplesOf(h *history.History) samples {
	found := samples{}
	for _, change := range h.Changes {
		if name := change.Object.GetName(); !change.Deleted && (name == sampleBMC || strings.HasPrefix(name, sampleServer)) {
			found[change.Object.GetKind()+"/"+name] = change.Object
		}
	}
	return found
}

// copyFor returns a sample as a new object for another BMC, without its status.
func (s samples) copyFor(bmc, key string) *unstructured.Unstructured {
	object := s[key].DeepCopy()
	object.SetName(strings.Replace(object.GetName(), sampleBMC, bmc, 1))
	object.SetUID("")
	object.SetResourceVersion("")
	delete(object.Object, "status")
	return object
}

// writeAsABareClient makes the twelve writes that a server needs, with no read, no cache and no BMC.
func (s samples) writeAsABareClient(ctx context.Context, api client.Client, bmc string) error {
	const serverKey = "Server/" + sampleServer
	server, configuration := s.copyFor(bmc, serverKey), s.copyFor(bmc, "ServerBootConfiguration/"+sampleServer)
	createSecret := func(name string) error {
		secret := s.copyFor(bmc, "Secret/"+name)
		owners := secret.GetOwnerReferences()
		owners[0].Name, owners[0].UID = configuration.GetName(), configuration.GetUID()
		secret.SetOwnerReferences(owners)
		return api.Create(ctx, secret)
	}
	var statuses int
	storeStatus := func() error {
		status, _, _ := unstructured.NestedMap(s[serverKey].Object, "status") // the sample is a Server
		statuses++
		status["sku"] = fmt.Sprint(statuses) // a write that changes nothing is not stored
		server.Object["status"] = status
		return api.Status().Update(ctx, server)
	}
	setPower := func(power string) error {
		return api.Patch(ctx, server, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"power": %q}}`, power)))
	}
	blank, connected := s.copyFor(bmc, "BMC/"+sampleBMC), s.copyFor(bmc, "BMC/"+sampleBMC)
	connected.Object["status"] = s["BMC/"+sampleBMC].DeepCopy().Object["status"]
	return errors.Join(
		api.Create(ctx, server),
		api.Status().Patch(ctx, connected, client.MergeFrom(blank)),
		api.Create(ctx, configuration), createSecret(sampleServer+"-ssh"), createSecret(sampleServer),
		storeStatus(), setPower("On"), storeStatus(),
		storeStatus(), api.Delete(ctx, configuration), setPower("Off"), storeStatus(),
	)
}

// timeFloor returns the seconds that a bare client takes for a fleet, in the same lab with no instance started.
func timeFloor(ctx context.Context, size int, written samples) (seconds float64, err error) {
	err = withLab(ctx, shardedFleet(size, true), func(t *trial) {
		names := slices.Sorted(maps.Keys(t.BMCs()))
		seconds = t.inParallel(size, func(i int) error { return written.writeAsABareClient(ctx, t.api, names[i]) })
	})
	return seconds, err
}
