package bmc_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func TestExpandSavesRequestsAndChangesNoInventory(t *testing.T) {
	for profile, most := range map[string]int{"generic": 3, "dell": 4} {
		t.Run(profile, func(t *testing.T) {
			read := func(r rig) (bmc.Inventory, int) {
				conn, system := r.connect(t)
				before := r.count(journal.Read)
				inventory, err := conn.Reader().Inventory(t.Context(), system)
				r.Expect(err).NotTo(HaveOccurred())
				return inventory, r.count(journal.Read) - before
			}
			plain := newRig(t, profile)
			plain.Expect(plain.fleet.Faults().Add(fault.Rule{
				Name: "no-offer", Request: journal.Filter{Paths: []string{"/redfish/v1"}},
				Effect: fault.Effect{Merge: map[string]any{"ProtocolFeaturesSupported": nil}},
			})).To(Succeed())
			want, oneByOne := read(plain)
			got, expanded := read(newRig(t, profile))

			plain.Expect(want.Storages).To(ContainElement(HaveField("Drives", HaveLen(2))))
			plain.Expect(got).To(Equal(want))
			plain.Expect([]int{oneByOne, expanded}).To(Equal([]int{9, most}))
		})
	}
}

func TestABMCThatExpandsBadlyIsReadOneByOne(t *testing.T) {
	for name, c := range map[string]struct {
		expanded http.HandlerFunc
		// fails is how many reads fail first, and asked how often $expand is sent in three.
		fails, asked int
	}{
		"refuses":      {answer(http.StatusNotImplemented, "{}"), 0, 1},
		"is no JSON":   {text("<html>"), 0, 1},
		"never ends":   {endless(http.StatusOK, `{"Members": [`, `{},`), 0, 1},
		"breaks":       {answer(http.StatusInternalServerError, "{}"), 1, 1},
		"ignores it":   {text(`{"Members": [{"@odata.id": "/cpus/1"}]}`), 0, 3},
		"names a link": {text(`{"Members": [{"@odata.id": "/cpus/1", "Id": "1", "Name": "CPU"}]}`), 0, 3},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var asked atomic.Int32
			reader := fakeBMC(t, map[string]http.HandlerFunc{
				"GET /redfish/v1/{$}": text(`{"ProtocolFeaturesSupported": {"ExpandQuery": {"NoLinks": true}}}`),
				"GET " + systemURI:    text(`{"Processors": {"@odata.id": "/cpus"}}`),
				"GET /cpus/1":         text(`{"Id": "1", "Model": "Fast"}`),
				"GET /cpus": func(w http.ResponseWriter, r *http.Request) {
					if r.URL.RawQuery != "$expand=." {
						text(`{"Members": [{"@odata.id": "/cpus/1"}]}`)(w, r)
						return
					}
					asked.Add(1)
					c.expanded(w, r)
				},
			}).Reader()
			system, err := reader.System(t.Context(), systemURI)
			g.Expect(err).NotTo(HaveOccurred())
			for read := range 3 {
				inventory, err := reader.Inventory(t.Context(), system)
				if read < c.fails {
					g.Expect(err).To(HaveOccurred())
				} else {
					g.Expect(inventory, err).To(And(HaveField("Gap", ""), HaveField("Processors", ConsistOf(HaveField("Model", "Fast")))))
				}
			}
			g.Expect(asked.Load()).To(BeEquivalentTo(c.asked))
		})
	}
}
