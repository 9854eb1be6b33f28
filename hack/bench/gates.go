package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// gates opens the gate of every host at once, for settings that need a reboot.
func gates(ctx context.Context, results *table) error {
	const small, large = 100, 1000
	seconds, listed := map[int]float64{}, map[int]float64{}
	for _, size := range []int{small, large} {
		scenario := fmt.Sprintf(`instances: [{name: a, watchFilter: a, args: [%s]}]
fleet: [{name: node, count: %d, owner: a, enroll: unmanaged, power: On, biosVersion: "2.1"}]`, usualPace, size)
		err := withLab(ctx, scenario, func(t *trial) {
			t.do("eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: %d, within: 10m}", size)
			t.create(size, newSettings)
			t.awaitReason("BIOSSettings", "WaitingForGate", size)
			before := t.objectsListed("biossettings")
			seconds[size] = timeUntil(t, &v1alpha1.BIOSSettingsList{}, size, isStaged, func() {
				t.patch(size, unmanagedHost, fmt.Sprintf(`{"metadata": {"annotations": {%q: "true"}}}`, v1alpha1.MaintenanceReadyAnnotation))
			})
			listed[size] = t.objectsListed("biossettings") - before
		})
		if err != nil {
			return err
		}
		results.note(fmt.Sprintf("%d gates opened, until all values are staged", size),
			"%.1f s, %.0f BIOSSettings listed", seconds[size], listed[size])
	}
	results.atMost("  time, as a multiple of that for 100", "%.1f", seconds[large]/seconds[small], 12)
	results.atMost("  BIOSSettings listed for each of the 1,000", "%.1f", listed[large]/large, 1)
	return nil
}

func unmanagedHost(i int) client.Object {
	return &v1alpha1.UnmanagedServer{ObjectMeta: inShard("a", fmt.Sprint("node-", i))}
}

func isStaged(settings *v1alpha1.BIOSSettings) bool {
	ready := meta.FindStatusCondition(settings.Status.Conditions, v1alpha1.ConditionReady)
	return ready != nil && ready.Reason == v1alpha1.ReasonRebootRequired
}

func newSettings(i int) client.Object {
	host := unmanagedHost(i).GetName()
	step := v1alpha1.SettingsFlowItem{Name: "cpu", Priority: 1, Settings: map[string]string{"ProcTurboMode": "Disabled"}}
	return &v1alpha1.BIOSSettings{ObjectMeta: inShard("a", host), Spec: v1alpha1.BIOSSettingsSpec{
		UnmanagedServerRef:   &v1alpha1.Reference{Name: host},
		BIOSSettingsTemplate: v1alpha1.BIOSSettingsTemplate{Version: "2.1", SettingsFlow: []v1alpha1.SettingsFlowItem{step}},
	}}
}

// objectsListed returns how many objects of a resource the API server has sent in lists, by its own count.
func (t *trial) objectsListed(resource string) (total float64) {
	api, err := rest.HTTPClientFor(t.Config())
	if t.err = errors.Join(t.err, err); t.err != nil {
		return 0
	}
	counters := []string{"apiserver_cache_list_returned_objects_total", "apiserver_storage_list_returned_objects_total"}
	t.err = eachSample(api, t.Config().Host, func(name, labels string, value float64) {
		if slices.Contains(counters, name) && strings.Contains(labels, resource+`"`) {
			total += value
		}
	})
	return total
}
