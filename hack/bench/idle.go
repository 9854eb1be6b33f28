package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/internal/ports"
)

// footprint is what an instance holds. Each is the least of several samples, since garbage and passing work only add.
type footprint struct{ residentMiB, heapMiB, goroutines float64 }

func (t *trial) footprintAt(address string) footprint {
	least := map[string]float64{}
	for range 30 {
		t.do("holds: {bmc: node, match: {sessions: 1}, for: 1s}")
		values, err := scrape(address)
		t.err = errors.Join(t.err, err)
		for name, value := range values {
			if earlier, seen := least[name]; !seen || value < earlier {
				least[name] = value
			}
		}
	}
	return footprint{least["process_resident_memory_bytes"] / (1 << 20), least["go_memstats_heap_alloc_bytes"] / (1 << 20), least["go_goroutines"]}
}

func scrape(address string) (map[string]float64, error) {
	values := map[string]float64{}
	keep := func(name, _ string, value float64) { values[name] = value }
	return values, eachSample(&http.Client{Timeout: time.Minute}, "http://"+address, keep)
}

// eachSample reads the metrics of the server at a URL. It skips the series that have no labels.
func eachSample(via *http.Client, server string, visit func(name, labels string, value float64)) error {
	response, err := via.Get(strings.TrimSuffix(server, "/") + "/metrics")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() {
		name, rest, _ := strings.Cut(lines.Text(), "{")
		labels, number, _ := strings.Cut(rest, "} ")
		if value, err := strconv.ParseFloat(number, 64); err == nil {
			visit(name, labels, value)
		}
	}
	return lines.Err()
}

func idle(ctx context.Context, results *table) error {
	port, err := ports.Reserve()
	if err != nil {
		return err
	}
	defer port.Close()
	scenario := fmt.Sprintf(`instances: [{name: a, watchFilter: a, started: false, args: ["--metrics-bind-address=%s", --metrics-secure=false]}]
fleet: [{name: node, count: 100, owner: a}]`, port.Address())
	settle := func(t *trial) footprint {
		t.do("[{instance: {name: a, do: start}}, {eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 100, within: 10m}}]")
		return t.footprintAt(port.Address())
	}

	var alone, beside, later footprint
	err = errors.Join(withLab(ctx, scenario, func(t *trial) { alone = settle(t) }), withLab(ctx, scenario, func(t *trial) {
		t.create(10_000, func(i int) client.Object {
			return &v1alpha1.Server{ObjectMeta: inShard("foreign", fmt.Sprint("foreign-", i)), Spec: v1alpha1.ServerSpec{SystemUUID: fmt.Sprint(i)}}
		})
		beside = settle(t)
		t.do(`[{name: idle, never: {request: {op: Logout}}}, {never: {request: {op: [Write, Login, Connect]}, since: idle, for: %s}},
			{never: {api: {verb: [create, update, patch, delete], kind: [%s, Secret, ConfigMap, Event]}, since: idle}}]`, *idleTime, strings.Join(v1alpha1.Kinds(), ", "))
		later = t.footprintAt(port.Address())
	}))
	if err != nil {
		return err
	}
	results.note("An instance with 100 BMCs: resident memory", "%.0f MiB", alone.residentMiB)
	results.atMost("  beside 10,000 foreign objects, as a multiple", "%.2f", beside.residentMiB/alone.residentMiB, 1.1)
	results.note(fmt.Sprintf("  idle for %s: API writes but leases, new sessions or connections", *idleTime), "none; one would have ended the run")
	results.atMost("  live heap afterwards, as a multiple", "%.2f", later.heapMiB/beside.heapMiB, 1.1)
	results.atMost("  goroutines afterwards, as a multiple", "%.2f", later.goroutines/beside.goroutines, 1.1)
	return nil
}
