// Package metrics counts what one instance does and owns. Every series carries the instance's scope.
package metrics

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	model "github.com/prometheus/client_model/go"
	runtimemetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/bmclab-dev/bmclab/operator/internal/version"
)

// Metrics are the series of one instance.
type Metrics struct {
	scope    string
	registry *prometheus.Registry

	requests, errors, passes, notifications *prometheus.CounterVec
	latency                                 *prometheus.HistogramVec
}

// New returns the metrics of an instance with that scope.
func New(scope string) *Metrics {
	m := &Metrics{scope: scope, registry: prometheus.NewRegistry()}
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return promauto.With(m.registry).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m.requests = counter("metal_bmc_requests_total",
		"Requests sent to BMCs. The code is the HTTP status, or 0 if there was no answer.", "method", "code")
	m.errors = counter("metal_bmc_request_errors_total",
		"Requests to BMCs that got no answer, or a status of 400 or more.", "address")
	m.passes = counter("metal_server_reconciliation_total",
		"Reconciliations of Servers. The result is success or error.", "result")
	m.notifications = counter("metal_bmc_notifications_total",
		"Messages received from BMCs. The type is alerts or metricsreport.", "type")
	m.latency = promauto.With(m.registry).NewHistogramVec(prometheus.HistogramOpts{
		Name: "metal_bmc_request_duration_seconds", Help: "The time until a BMC answered.", Buckets: prometheus.ExponentialBuckets(0.025, 2, 12),
	}, []string{"method"})
	promauto.With(m.registry).NewGauge(prometheus.GaugeOpts{
		Name: "metal_build_info", Help: "1 for each replica, leading or not, with its version.",
		ConstLabels: prometheus.Labels{"version": version.String()},
	}).Set(1)
	return m
}

// Request counts a request to a BMC. The status is 0 if there was no answer.
func (m *Metrics) Request(address, method string, status int, took time.Duration) {
	m.requests.WithLabelValues(method, strconv.Itoa(status)).Inc()
	m.latency.WithLabelValues(method).Observe(took.Seconds())
	if status == 0 || status >= http.StatusBadRequest {
		m.errors.WithLabelValues(address).Inc()
	}
}

// ServerPass counts a pass over a Server.
func (m *Metrics) ServerPass(err error) {
	result := "success"
	if err != nil {
		result = "error"
	}
	m.passes.WithLabelValues(result).Inc()
}

// Notification counts a message from a BMC.
func (m *Metrics) Notification(kind string) { m.notifications.WithLabelValues(kind).Inc() }

// Handler serves these metrics and controller-runtime's.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(prometheus.GathererFunc(func() ([]*model.MetricFamily, error) {
		families, err := prometheus.Gatherers{runtimemetrics.Registry, m.registry}.Gather()
		scope := &model.LabelPair{Name: new("instance_scope"), Value: &m.scope}
		for _, family := range families {
			for _, metric := range family.Metric {
				// A new slice, because the old one may be the collector's own.
				metric.Label = append([]*model.LabelPair{scope}, metric.Label...)
			}
		}
		return families, err
	}), promhttp.HandlerOpts{})
}
