package redfishsim_test

import (
	"bufio"
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/bmclab-dev/bmclab/redfishsim"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
)

func atEachSize(b *testing.B, run func(b *testing.B, count int)) {
	for _, count := range []int{100, 1000, 10_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) { run(b, count) })
	}
}

func startMany(g *WithT, count int) *redfishsim.Fleet {
	all := specs(g, count)
	// Consecutive ports, as serve uses, leave the ephemeral ones to the clients.
	g.Expect(redfishsim.AssignAddrs(all, "127.0.0.1:20000")).To(Succeed())
	fleet, err := redfishsim.Start(plainHTTP, all...)
	g.Expect(err).NotTo(HaveOccurred())
	return fleet
}

// BenchmarkStart runs from nothing until each BMC has answered once.
func BenchmarkStart(b *testing.B) { atEachSize(b, benchmarkStart) }

func benchmarkStart(b *testing.B, count int) {
	const clients = 4
	g := NewWithT(b)
	var listening time.Duration
	for b.Loop() {
		begin := time.Now()
		fleet := startMany(g, count)
		listening += time.Since(begin)

		var group errgroup.Group
		for part := range slices.Chunk(fleet.BMCs(), count/clients) {
			group.Go(func() (err error) {
				for _, bmc := range part {
					err = cmp.Or(err, get(bmc.Addr().String(), 1))
				}
				return err
			})
		}
		g.Expect(group.Wait()).To(Succeed())

		b.StopTimer()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		b.ReportMetric(float64(memory.Sys-memory.HeapReleased)/(1<<20), "MiB")
		g.Expect(fleet.Close()).To(Succeed())
		b.StartTimer()
	}
	b.ReportMetric(listening.Seconds()/float64(b.N), "s-to-listen")
}

// BenchmarkGetSystem takes turns between the BMCs of a fleet, with authentication and the
// journal on, and a bare handler that returns the same bytes.
func BenchmarkGetSystem(b *testing.B) { atEachSize(b, benchmarkGetSystem) }

func benchmarkGetSystem(b *testing.B, count int) {
	const clients, requests = 4, 250
	g, c := NewWithT(b), sim.StartWith(b, plainHTTP, redfishsim.Spec{})
	body := []byte(c.Get(sim.System).Raw)
	fleet := startMany(g, count)
	defer fleet.Close()
	bmcs, turn := fleet.BMCs(), 0
	bare := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body)
	}))
	defer bare.Close()

	measure := func(addr string) time.Duration {
		var group errgroup.Group
		begin := time.Now()
		for range clients {
			group.Go(func() error { return get(addr, requests) })
		}
		g.Expect(group.Wait()).To(Succeed())
		return time.Since(begin)
	}
	var simulated, baseline time.Duration
	for b.Loop() {
		simulated += measure(bmcs[turn%count].Addr().String())
		turn++
		baseline += measure(bare.Listener.Addr().String())
	}
	total := float64(b.N * clients * requests)
	b.ReportMetric(total/simulated.Seconds(), "GET/s")
	b.ReportMetric(total/baseline.Seconds(), "bare-GET/s")
	b.ReportMetric(baseline.Seconds()/simulated.Seconds(), "ratio")
}

// get reads a system several times over one connection. It does without
// http.Client, whose own cost would hide the servers' difference.
func get(addr string, times int) error {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	request, replies := []byte(rawRequest("GET", sim.System, "")), bufio.NewReader(conn)
	for range times {
		if _, err := conn.Write(request); err != nil {
			return err
		}
		reply, err := http.ReadResponse(replies, nil)
		if err != nil {
			return err
		}
		if err := reply.Body.Close(); err != nil || reply.StatusCode != http.StatusOK {
			return fmt.Errorf("status %d: %w", reply.StatusCode, err)
		}
	}
	return nil
}
