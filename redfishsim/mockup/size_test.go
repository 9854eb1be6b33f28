package mockup_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/mockup"
)

// dense returns a resource of about size bytes that would take some fifty times as much if it were decoded.
func dense(size int) string {
	const item = `{"":0},`
	return `{"SerialNumber":"S1","Oem":[` + strings.Repeat(item, (size-60)/len(item)) + `{"SerialNumber":"S2"}]}`
}

func heapInUse() int {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return int(memory.HeapAlloc)
}

func TestDenseJSONTakesLittleMoreThanItsSize(t *testing.T) {
	const size = 2 << 20
	g, more := NewWithT(t), files{"Systems/1": dense(size), "Large": dense(size)}
	for i := range 100 {
		more["Small/"+strconv.Itoa(i)] = dense(size / 100)
	}
	folder, before := write(t, more, nil), heapInUse()

	c := sim.Start(t, redfishsim.Spec{Mockup: folder})

	g.Expect(heapInUse() - before).To(BeNumerically("<", 2*3*size))
	for _, uri := range []string{board, root + "/Large"} {
		raw := c.Get(uri).Raw
		g.Expect(len(raw)).To(BeNumerically("~", size, 100))
		g.Expect(strings.Contains(raw, `"S1"`) || strings.Contains(raw, `"S2"`)).To(BeFalse(), "%s keeps a serial number", uri)
	}
}

// manyValues is a capture whose resources with state hold over four million values.
func manyValues(t testing.TB) string {
	more := files{}
	for i := range 130 {
		more["Drives/"+strconv.Itoa(i)] = `{"@odata.type": "#Drive.v1_0_0.Drive", "Oem": [` + strings.Repeat("[],", 16000) + `0]}`
	}
	return write(t, more, nil)
}

func TestWhatIsDecodedIsBounded(t *testing.T) {
	g, folder := NewWithT(t), manyValues(t)

	g.Expect(redfishsim.Spec{Name: "a", Mockup: folder}.Validate()).To(MatchError(ContainSubstring("limit of 4000000 JSON values")))
	loaded, err := mockup.Load(folder)
	g.Expect(err).NotTo(HaveOccurred())
	undecoded := 0
	for _, resource := range loaded.Tree {
		if _, isText := resource["Oem"].(json.RawMessage); isText {
			undecoded++
		}
	}
	g.Expect(undecoded).To(Equal(6))
}

// BenchmarkCaptureAtTheLimits loads nearly the most bytes that a capture may have, in few files and in nearly the most.
func BenchmarkCaptureAtTheLimits(b *testing.B) {
	for _, count := range []int{2, mockup.MaxFiles - 10} {
		b.Run(fmt.Sprint(count, "-files"), func(b *testing.B) {
			folder := write(b, nil, nil)
			for i := range count {
				sim.WriteFile(b, folder, fmt.Sprintf("redfish/v1/Oem/%d.json", i), dense((mockup.MaxBytes-4096)/count))
			}
			for b.Loop() {
				NewWithT(b).Expect(redfishsim.Spec{Name: "a", Mockup: folder}.Changes()).NotTo(BeEmpty())
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/(1<<20), "peak-MiB")
		})
	}
}
