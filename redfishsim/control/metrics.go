package control

import (
	"net/http"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// No metric has a label for the BMC, since there may be ten thousand.
var (
	bmcsMetric        = prometheus.NewDesc("redfishsim_bmcs", "BMCs in the fleet.", nil, nil)
	connectionsMetric = prometheus.NewDesc("redfishsim_connections_total", "Connections accepted.", nil, nil)
	requestsMetric    = prometheus.NewDesc("redfishsim_requests_total", "Finished requests; status 0 means no reply.", []string{"op", "status"}, nil)
	faultsMetric      = prometheus.NewDesc("redfishsim_fault_firings_total", "Times that a fault has fired.", []string{"fault"}, nil)
	droppedMetric     = prometheus.NewDesc("redfishsim_journal_dropped_total", "Journal entries lost to its bound.", nil, nil)
)

func metricsHandler(fleet *redfishsim.Fleet) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(fleetCollector{fleet}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// fleetCollector reads the fleet's own counts when it is scraped, so that
// requests pay nothing for metrics.
type fleetCollector struct{ fleet *redfishsim.Fleet }

func (fleetCollector) Describe(descs chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{bmcsMetric, connectionsMetric, requestsMetric, faultsMetric, droppedMetric} {
		descs <- desc
	}
}

func (c fleetCollector) Collect(metrics chan<- prometheus.Metric) {
	count := func(desc *prometheus.Desc, value uint64, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, float64(value), labels...)
	}
	metrics <- prometheus.MustNewConstMetric(bmcsMetric, prometheus.GaugeValue, float64(len(c.fleet.BMCs())))
	totals := c.fleet.Journal().Totals()
	count(connectionsMetric, totals[journal.Outcome{Op: journal.Connect}])
	for outcome, total := range totals {
		if outcome.Op != journal.Connect {
			count(requestsMetric, total, string(outcome.Op), strconv.Itoa(outcome.Status))
		}
	}
	for _, report := range c.fleet.Faults().Reports() {
		count(faultsMetric, uint64(report.Fired), report.Rule.Name)
	}
	count(droppedMetric, c.fleet.Journal().Dropped())
}
