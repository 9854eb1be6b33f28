package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

var (
	ownedObjects    = prometheus.NewDesc("metal_owned_objects", "Objects in the instance's scope.", []string{"kind"}, nil)
	serverState     = prometheus.NewDesc("metal_server_state", "1 for the state of each Server.", []string{"server", "state"}, nil)
	serverPower     = prometheus.NewDesc("metal_server_power_state", "1 for the power state of each Server.", []string{"server", "power_state"}, nil)
	serverCondition = prometheus.NewDesc("metal_server_condition_status", "1 for the status of each condition of each Server.", []string{"server", "condition_type", "status"}, nil)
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
	for _, description := range []*prometheus.Desc{ownedObjects, serverState, serverPower, serverCondition} {
		out <- description
	}
}

// Collect leaves out a kind whose cache is not ready.
func (o objects) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	gauge := func(description *prometheus.Desc, value int, labels ...string) {
		out <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, float64(value), labels...)
	}
	for _, kind := range v1alpha1.Kinds() {
		list, err := o.scheme.New(v1alpha1.GroupVersion.WithKind(kind + "List"))
		if err != nil || o.cache.List(ctx, list.(client.ObjectList), client.UnsafeDisableDeepCopy) != nil {
			continue
		}
		gauge(ownedObjects, meta.LenList(list), kind)
		if servers, ok := list.(*v1alpha1.ServerList); ok {
			for _, server := range servers.Items {
				gauge(serverState, 1, server.Name, string(server.Status.State))
				gauge(serverPower, 1, server.Name, string(server.Status.PowerState))
				for _, condition := range server.Status.Conditions {
					gauge(serverCondition, 1, server.Name, condition.Type, string(condition.Status))
				}
			}
		}
	}
}
