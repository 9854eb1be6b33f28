package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmchealth"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

var (
	ownedObjects    = prometheus.NewDesc("metal_owned_objects", "Objects in the instance's scope.", []string{"kind"}, nil)
	serverState     = prometheus.NewDesc("metal_server_state", "1 for the state of each Server.", []string{"server", "state"}, nil)
	serverPower     = prometheus.NewDesc("metal_server_power_state", "1 for the power state of each Server.", []string{"server", "power_state"}, nil)
	serverCondition = prometheus.NewDesc("metal_server_condition_status", "1 for the status of each condition of each Server.", []string{"server", "condition_type", "status"}, nil)

	bmcFailing = prometheus.NewDesc("metal_bmc_failing",
		"1 for each BMC whose failure keeps it or one of its hosts from being Ready.", []string{"object", "reason"}, nil)
	bmcSlow  = prometheus.NewDesc("metal_bmc_slow", "1 for each BMC that is slow to answer.", []string{"object"}, nil)
	gateOpen = prometheus.NewDesc("metal_gate_open", "1 for each UnmanagedServer whose gate is open.", []string{"object"}, nil)

	firmwareFailed = prometheus.NewDesc("metal_firmware_failed",
		"1 for each BIOSVersion or BMCVersion that is Failed.", []string{"object", "reason"}, nil)
	rolloutHalted = prometheus.NewDesc("metal_rollout_halted",
		"1 for each set that has more Failed children than its maxFailed allows.", []string{"object"}, nil)

	movingObjects = prometheus.NewDesc("metal_moving_objects", "Objects that are not reconciled because they are being moved.", nil, nil)
)

// CountObjects adds the series that are read from the cache at each scrape, so that an object which leaves takes its series along.
func (m *Metrics) CountObjects(cache scope.Reader, scheme *runtime.Scheme) error {
	return m.registry.Register(objects{cache, scheme})
}

type objects struct {
	cache  scope.Reader
	scheme *runtime.Scheme
}

func (objects) Describe(out chan<- *prometheus.Desc) {
	all := []*prometheus.Desc{
		ownedObjects, serverState, serverPower, serverCondition, bmcFailing, bmcSlow, gateOpen,
		firmwareFailed, rolloutHalted, movingObjects,
	}
	for _, description := range all {
		out <- description
	}
}

// Collect leaves out a kind whose cache is not ready.
func (o objects) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	troubles := bmchealth.NewTroubles()
	var moving int
	for _, kind := range v1alpha1.Kinds() {
		list, err := o.scheme.New(v1alpha1.GroupVersion.WithKind(kind + "List"))
		if err != nil || o.cache.List(ctx, list.(client.ObjectList), client.UnsafeDisableDeepCopy) != nil {
			continue
		}
		out <- gauge(ownedObjects, meta.LenList(list), kind)
		_ = meta.EachListItem(list, func(object runtime.Object) error { // it fails only for what is no list
			troubles.Add(object)
			collectHost(out, object)
			collectFailure(out, object.(client.Object))
			if access.IsHeldByMove(object.(client.Object)) {
				moving++
			}
			return nil
		})
	}
	out <- gauge(movingObjects, moving)
	for holder, failure := range troubles.Failing {
		out <- gauge(bmcFailing, 1, holder, failure.Reason)
	}
	for holder := range troubles.Slow {
		out <- gauge(bmcSlow, 1, holder)
	}
}

func collectHost(out chan<- prometheus.Metric, object runtime.Object) {
	switch host := object.(type) {
	case *v1alpha1.Server:
		out <- gauge(serverState, 1, host.Name, string(host.Status.State))
		out <- gauge(serverPower, 1, host.Name, string(host.Status.PowerState))
		for _, condition := range host.Status.Conditions {
			out <- gauge(serverCondition, 1, host.Name, condition.Type, string(condition.Status))
		}
	case *v1alpha1.UnmanagedServer:
		if host.Annotations[v1alpha1.MaintenanceReadyAnnotation] == "true" {
			out <- gauge(gateOpen, 1, "UnmanagedServer/"+host.Name)
		}
	}
}

// collectFailure passes over an object that is ignored or moving, whose status stands still.
func collectFailure(out chan<- prometheus.Metric, object client.Object) {
	conditioned, ok := object.(interface{ ConditionList() *[]metav1.Condition })
	if !ok || access.Suspension(object) != nil {
		return
	}
	var state v1alpha1.FirmwareState
	switch update := object.(type) {
	case *v1alpha1.BIOSVersion:
		state = update.Status.State
	case *v1alpha1.BMCVersion:
		state = update.Status.State
	}
	switch ready := meta.FindStatusCondition(*conditioned.ConditionList(), v1alpha1.ConditionReady); {
	case ready == nil:
	case state == v1alpha1.FirmwareFailed:
		out <- gauge(firmwareFailed, 1, scope.KindOf(object)+"/"+object.GetName(), ready.Reason)
	case ready.Reason == v1alpha1.ReasonRolloutHalted:
		out <- gauge(rolloutHalted, 1, scope.KindOf(object)+"/"+object.GetName())
	}
}

func gauge(description *prometheus.Desc, value int, labels ...string) prometheus.Metric {
	return prometheus.MustNewConstMetric(description, prometheus.GaugeValue, float64(value), labels...)
}
