package service_test

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim/clock"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
	"github.com/bmclab-dev/bmclab/redfishsim/service"
)

func newService(g Gomega, model *service.Model) *service.Service {
	s, err := model.New(service.Config{Name: "node", Username: "admin", Password: "password", Clock: clock.NewManual(time.Time{})})
	g.Expect(err).NotTo(HaveOccurred())
	return s
}

// serve sends a request as the administrator, without a network.
func serve(s *service.Service, method, uri string, body []byte) (*service.Request, *service.Response) {
	path, query, _ := strings.Cut(uri, "?")
	r := &http.Request{Method: method, URL: &url.URL{Path: path, RawQuery: query}, Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(body))}
	r.SetBasicAuth("admin", "password")
	request := s.Read(r, "test")
	if refusal := s.Authenticate(request); refusal != nil {
		return request, refusal
	}
	return request, s.Serve(request)
}

func FuzzRequest(f *testing.F) {
	for _, seed := range [][3]string{
		{"GET", sim.Accounts + "?$skip=1&$top=1", ""},
		{"GET", sim.Accounts + "?only", ""},
		{"PATCH", sim.System, `{"Boot": {"BootOrder": [{}, null, "Boot0002"], "BootSourceOverrideTarget": "Pxe"}, "AssetTag": "a"}`},
		{"PATCH", sim.PendingBIOS, `{"Attributes": {"PxeRetryCount": 1e400, "a/b": {}}, "@Redfish.SettingsApplyTime": null}`},
		{"PATCH", sim.Accounts + "/1", `{"UserName": "root", "Password": "12345678", "Locked": false}`},
		{"PATCH", sim.System + "/VirtualMedia/CD1", `{"Image": ["x"], "Inserted": true}`},
		{"PATCH", "/redfish/v1/SessionService", `{"SessionTimeout": 30}`},
		{"POST", sim.Reset, `{"ResetType": "PowerCycle"}`},
		{"POST", sim.Reset, `{"ResetType": "On", "Frob": 1}`},
		{"POST", sim.Sessions + "/Members", `{"UserName": "admin", "Password": "password"}`},
		{"POST", sim.Subscriptions, `{"Destination": "http://[::1", "HttpHeaders": [{"a": 1}]}`},
		{"POST", sim.SimpleUpdate, `{"ImageURI": "/", "Targets": [null, {}]}`},
		{"GET", "/redfish/v1?$expand=*($levels=2)&$select=Systems/Members/Id,*", ""},
		{"POST", volumes, onDrives(`"RAIDType": "RAID1", "CapacityBytes": 1e3`, 1, 2)},
		{"PATCH", managerNIC, `{"IPv4StaticAddresses": [{}, null, {"Address": null}], "VLAN": {"VLANId": 1}}`},
		{"PATCH", sim.Manager, `{"DateTime": "2030-01-01T00:00:00Z", "DateTimeLocalOffset": "x"}`},
		{"POST", certificateActions + "ReplaceCertificate", `{"CertificateUri": {"@odata.id": ""}, "CertificateString": 1}`},
		{"DELETE", sim.Accounts + "/%", "\xff"},
	} {
		f.Add(seed[0], seed[1], []byte(seed[2]))
	}
	p, err := profile.Load("generic")
	NewWithT(f).Expect(err).NotTo(HaveOccurred())
	model, err := service.NewModel(p, p.Tree(1))
	NewWithT(f).Expect(err).NotTo(HaveOccurred())

	f.Fuzz(func(t *testing.T, method, uri string, body []byte) {
		g := NewWithT(t)
		s := newService(g, model)
		request, reply := serve(s, method, uri, body)

		g.Expect(request.Op.Validate()).To(Succeed())
		if journalled := s.Redact(request); journalled != "" {
			g.Expect(json.Valid([]byte(journalled))).To(BeTrue())
		}
		if !reply.Accepted() {
			refusal, err := document.Decode(reply.Body)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(document.Text(refusal, "error", "code")).NotTo(BeEmpty())
			s.Machine().Do(func(state *machine.State) {
				g.Expect(state.Revision()).To(BeZero(), "a refused request changed something")
			})
		}
	})
}

// Captures are untidy in ways that nobody can list. Whatever their links point
// to, binding either fails with an error or gives a BMC that answers.
func TestScrambledTreesAreServedOrRefused(t *testing.T) {
	g, served := NewWithT(t), 0
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		p, err := profile.Load(profile.Names()[random.IntN(len(profile.Names()))])
		g.Expect(err).NotTo(HaveOccurred())
		tree := p.Tree(2)
		uris := scramble(tree, random)
		model, err := service.NewModel(p, tree)
		if err != nil {
			continue
		}
		served++
		s := newService(g, model)
		for _, uri := range uris {
			for _, method := range []string{http.MethodGet, http.MethodPatch, http.MethodPost} {
				_, reply := serve(s, method, uri, []byte(`{"Attributes": {"ProcTurboMode": "Disabled"}}`))
				g.Expect(reply.Status).To(BeNumerically("<", 500), "seed %d: %s %s", seed, method, uri)
			}
		}
	}
	g.Expect(served).To(BeNumerically(">", 30))
}

// scramble points some links elsewhere and gives some properties another type.
func scramble(tree document.Tree, random *rand.Rand) (uris []string) {
	uris = slices.Sorted(maps.Keys(tree))
	var visit func(document.Object, bool)
	visit = func(object document.Object, isResource bool) {
		for _, name := range slices.Sorted(maps.Keys(object)) {
			inner, _ := object[name].(document.Object)
			switch isLink := name == "@odata.id" || name == "target"; {
			case isLink && !isResource && random.IntN(8) == 0:
				object[name] = uris[random.IntN(len(uris))]
			case !isLink && random.IntN(40) == 0:
				object[name] = []any{nil, "text", true, []any{nil}, document.Object{}}[random.IntN(5)]
			default:
				for _, child := range append(document.Items[document.Object](object, name), inner) {
					visit(child, false)
				}
			}
		}
	}
	for _, uri := range uris {
		visit(tree[uri], true)
	}
	return uris
}
