package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// firmware rolls a BIOS over Servers, each with its maintenance and its reboot.
func firmware(ctx context.Context, results *table) error {
	const small, large = 50, 200
	calls := map[int]float64{}
	for _, size := range []int{small, large} {
		// No resync falls into the run, since its cost goes by time and not by the rollout.
		scenario := fmt.Sprintf(`instances: [{name: a, watchFilter: a, args: [--server-resync-interval=1h, --maintenance-resync-interval=1h]}]
fleet: [{name: node, count: %d, owner: a, biosVersion: "2.1"}]`, size)
		var seconds float64
		err := withLab(ctx, scenario, func(t *trial) {
			t.awaitReason("Server", "Available", size)
			before := t.apiCalls()
			seconds = timeUntil(t, &v1alpha1.BIOSVersionList{}, size, isCompleted, func() { t.create(1, newRollout) })
			t.do("eventually: {objects: ServerMaintenance, count: 0, within: 10m}")
			t.awaitReason("Server", "Available", size)
			calls[size] = (t.apiCalls() - before) / float64(size)
			t.do("holds: {request: {op: Update}, count: %d}", size)
		})
		if err != nil {
			return err
		}
		results.note(fmt.Sprintf("A BIOS rolled over %d Servers, 10 at a time", size), "%.1f s, %.1f API calls for each", seconds, calls[size])
	}
	results.atMost("  calls for each of 200, as a multiple of those for each of 50", "%.2f", calls[large]/calls[small], 1.2)
	return nil
}

func newRollout(int) client.Object {
	return &v1alpha1.BIOSVersionSet{ObjectMeta: inShard("a", "all"), Spec: v1alpha1.BIOSVersionSetSpec{
		ServerSelector: &metav1.LabelSelector{},
		Rollout:        &v1alpha1.Rollout{MaxInProgress: new(int32(10)), MaxFailed: new(int32(0))},
		BIOSVersionTemplate: v1alpha1.FirmwareTemplate{
			Version: "2.2", Image: v1alpha1.ImageSpec{URI: "http://images.invalid/bios-2.2.bin"}, ServerMaintenancePolicy: v1alpha1.MaintenanceEnforced,
		},
	}}
}

func isCompleted(update *v1alpha1.BIOSVersion) bool {
	return meta.IsStatusConditionTrue(update.Status.Conditions, v1alpha1.ConditionReady)
}

// apiCalls returns how many calls for our kinds, Secrets and events the API server has answered, by its own count.
func (t *trial) apiCalls() (total float64) {
	api, err := rest.HTTPClientFor(t.Config())
	if t.err = errors.Join(t.err, err); t.err != nil {
		return 0
	}
	counted := []string{`group="` + v1alpha1.Group + `"`, `resource="secrets"`, `resource="events"`}
	t.err = eachSample(api, t.Config().Host, func(name, labels string, value float64) {
		if name == "apiserver_request_total" && slices.ContainsFunc(counted, func(label string) bool { return strings.Contains(labels, label) }) {
			total += value
		}
	})
	return total
}
