package bmc_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
)

const systemURI = "/redfish/v1/Systems/1"

// fakeBMC has one host, and no sessions. It is for replies that the simulator cannot give; routes replace its own.
func fakeBMC(t *testing.T, routes map[string]http.HandlerFunc) *bmc.Conn {
	all := map[string]http.HandlerFunc{
		"GET /redfish/v1/{$}":        text(`{"Systems": {"@odata.id": "/redfish/v1/Systems"}, "Registries": {"@odata.id": "/registries"}}`),
		"GET /redfish/v1/Systems":    text(`{"Members": [{"@odata.id": "` + systemURI + `"}]}`),
		"GET " + systemURI:           text(`{"Bios": {"@odata.id": "/bios"}, "Actions": {"#ComputerSystem.Reset": {"target": "/reset"}}}`),
		"GET /bios":                  text(`{"Attributes": {"Count": 7, "Mode": "Fast"}}`),
		"GET /registries":            text(`{"Members": [{"@odata.id": "/BiosAttributeRegistry"}]}`),
		"GET /BiosAttributeRegistry": text(`{"Id": "BiosAttributeRegistry", "Location": [{"Uri": "/registry"}]}`),
	}
	maps.Copy(all, routes)
	mux := http.NewServeMux()
	for pattern, handler := range all {
		mux.Handle(pattern, handler)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	pool := bmc.NewPool(bmc.Options{RequestTimeout: time.Minute})
	t.Cleanup(pool.Close)
	return pool.Acquire("a", bmc.Target{Scheme: "http", Host: server.Listener.Addr().String(), Username: "u", Password: "secret"})
}

func text(body string) http.HandlerFunc { return answer(http.StatusOK, body) }

// answer takes headers as names and values in turn.
func answer(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func endless(status int, start, piece string) http.HandlerFunc {
	block := bytes.Repeat([]byte(piece), 4096)
	return func(w http.ResponseWriter, request *http.Request) {
		answer(status, start)(w, request)
		for err := error(nil); err == nil; {
			_, err = w.Write(block)
		}
	}
}

func gzipped(body string) http.HandlerFunc {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(writer, body)
	writer.Close()
	return answer(http.StatusOK, packed.String(), "Content-Encoding", "gzip")
}

func readBIOS(t *testing.T, conn *bmc.Conn) (bmc.BIOSState, error) {
	systems, err := conn.Reader().Systems(t.Context())
	if err != nil {
		return bmc.BIOSState{}, err
	}
	return conn.BIOS(systems[0], allow).Read(t.Context())
}

// The bytes that are allocated, by both sides, bound the memory that is in use at any time.
func TestAHostileReplyCostsAnErrorAndLessThan50MiB(t *testing.T) {
	const systems, registry = "GET /redfish/v1/Systems", "GET /registry"
	var page atomic.Int32
	var large []string
	for i := range 100 {
		large = append(large, fmt.Sprintf(`{"@odata.id": "/large/%d"}`, i))
	}
	largeMember := text(`{"Name": "` + strings.Repeat(",", 49_000) + `"}`)
	bomb := gzipped(strings.Repeat(" ", 32<<20))
	for _, c := range []struct {
		name, route string
		reply       http.HandlerFunc
		says        string
	}{
		{"endless body", systems, endless(200, `{"Name": "`, "x"), "larger than 1 MiB"},
		{"endless error", systems, endless(500, "", "x"), "answered 500"},
		{"gzip bomb", systems, bomb, "larger than 1 MiB"},
		{"dense body", systems, endless(200, `{"Members": [`, "{},"), "more than 50000 values"},
		{"many members", systems, text(`{"Members": [{}` + strings.Repeat(",{}", 20_000) + "]}"), "more than 1000 members"},
		{"circle", systems, text(`{"Members@odata.nextLink": "/redfish/v1/Systems"}`), "lead in a circle"},
		{"endless pages", systems, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"Members@odata.nextLink": "/redfish/v1/Systems?page=%d"}`, page.Add(1))
		}, "more than 100 pages"},
		{"many large members", systems, text(`{"Members": [` + strings.Join(large, ",") + "]}"), "one operation needs more than"},
		{"endless redirects", systems, answer(307, "", "Location", "/redfish/v1/Systems"), "answered 307"},
		{"large headers", systems, answer(200, "{}", "X-Padding", strings.Repeat("x", 1<<20)), "headers exceeded"},
		{"endless registry", registry, endless(200, `{"Name": "`, "x"), "larger than 12 MiB"},
		{"gzip bomb as a registry", registry, bomb, "larger than 12 MiB"},
		{"dense registry", registry, endless(200, `{"RegistryEntries": {"Attributes": [`, "{},"), "more than 400000 values"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, conn := NewWithT(t), fakeBMC(t, map[string]http.HandlerFunc{c.route: c.reply, "GET /large/": largeMember})
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			state, err := readBIOS(t, conn)
			runtime.ReadMemStats(&after)
			g.Expect(fmt.Sprint(err, state.RegistryGap)).To(ContainSubstring(c.says))
			mebibytes := float64(after.TotalAlloc-before.TotalAlloc) / (1 << 20)
			t.Logf("%.1f MiB", mebibytes)
			g.Expect(mebibytes).To(BeNumerically("<", 50))
		})
	}
}

func TestARegistryIsNotReadTooLiterally(t *testing.T) {
	g := NewWithT(t)
	state, err := readBIOS(t, fakeBMC(t, map[string]http.HandlerFunc{
		"GET /bios": text(`{"Attributes": {"Open": 1, "Outside": 0, "Mode": "Fast", "Both": "Auto", "Unlisted": true}}`),
		"GET /registry": gzipped(`{"RegistryEntries": {"Attributes": [
			{"AttributeName": "Open", "Type": "Integer", "LowerBound": 0, "UpperBound": -1, "ReadOnly": "no"},
			{"AttributeName": "Outside", "Type": "Integer", "LowerBound": 2, "UpperBound": 9},
			{"AttributeName": "Mode", "Type": "Enumeration",
			 "Value": [{"ValueName": "0", "ValueDisplayName": "Fast"}, {"ValueName": 1, "ValueDisplayName": "Slow"}]},
			{"AttributeName": "Both", "Type": "Enumeration",
			 "Value": [{"ValueName": "Auto", "ValueDisplayName": "Auto"}, {"ValueName": "x4", "ValueDisplayName": "Four lanes"}]}]}}`),
	}))
	g.Expect(state.RegistryGap, err).To(BeEmpty())
	for _, c := range [][3]string{
		{"Open", "500", "500"}, {"Outside", "0", "0"}, {"Mode", "Slow", "Slow"}, {"Mode", "1", "Slow"},
		{"Both", "x4", "Four lanes"}, {"Unlisted", "False", "false"},
	} {
		value, err := state.Registry.Convert(c[0], c[1])
		g.Expect(fmt.Sprint(value), err).To(Equal(c[2]), c[0])
	}
	_, err = state.Registry.Convert("Outside", "1")
	g.Expect(err).To(MatchError("the value must be at least 2"))
	g.Expect(state.Registry.Convert("Mode", "Off")).Error().To(MatchError("must be one of Fast, Slow"))
}

func TestHowTheReplyToAWriteIsJudged(t *testing.T) {
	const monitor = "GET /monitor"
	type routes = map[string]http.HandlerFunc
	accepted := answer(202, "", "Location", "https://bmc.example/monitor")
	failure := func(id string) http.HandlerFunc {
		return answer(400, `{"error": {"@Message.ExtendedInfo": [{"MessageId": "`+id+`", "MessageArgs": ["ResetType"]}]}}`)
	}
	refused := func(want bool) OmegaMatcher { return WithTransform((*bmc.Error).Refused, Equal(want)) }
	for _, c := range []struct {
		name  string
		reply http.HandlerFunc
		more  routes
		want  OmegaMatcher
	}{
		{"arguments", failure("Base.1.4.PropertyUnknown"), nil, And(refused(true), MatchError(ContainSubstring("Unknown (ResetType)")))},
		{"temporary 400", failure("IDRAC.2.8.SYS518"), nil, refused(false)},
		{"400 with Retry-After", answer(400, "", "Retry-After", "1"), nil, refused(false)},
		{"error that is cut off", answer(403, "{", "Content-Length", "99"), nil, HaveField("Status", 403)},
		{"success that is cut off", answer(200, "{", "Content-Length", "99"), nil, Succeed()},
		{"301", answer(301, "", "Location", "/moved"), routes{"POST /moved": func(w http.ResponseWriter, request *http.Request) {
			body, _ := io.ReadAll(request.Body)
			answer(418, string(body))(w, request)
		}}, MatchError(`the BMC answered 418: {"ResetType":"On"}`)},
		{"302, which may follow the deed", answer(302, "", "Location", systemURI), nil, HaveField("Status", 302)},
		{"failed task", accepted, routes{monitor: text(`{"TaskState": "Exception"}`)}, MatchError(ContainSubstring("ended as Exception"))},
		{"error at the monitor", accepted, routes{monitor: failure("Base.1.4.ActionNotSupported")}, refused(true)},
		{"running task", accepted, routes{monitor: answer(202, `{"TaskState": "Running"}`)}, Succeed()},
		{"session lost at the monitor", accepted, routes{monitor: answer(401, "")}, Succeed()},
	} {
		t.Run(c.name, func(t *testing.T) {
			var sent atomic.Int32
			all := routes{"POST /reset": func(w http.ResponseWriter, request *http.Request) {
				sent.Add(1)
				c.reply(w, request)
			}}
			maps.Copy(all, c.more)
			g, err := NewWithT(t), fakeBMC(t, all).Power(systemURI, allow).Reset(t.Context(), bmc.On)
			g.Expect(err).To(c.want)
			g.Expect(bmc.IsUnsent(err)).To(BeFalse())
			g.Expect(sent.Load()).To(BeEquivalentTo(1))
		})
	}
}

func TestABackOffEndsWithAnotherRequestOrRevision(t *testing.T) {
	var sent atomic.Int32
	power := fakeBMC(t, map[string]http.HandlerFunc{"POST /reset": func(w http.ResponseWriter, _ *http.Request) {
		sent.Add(1)
		w.WriteHeader(http.StatusBadRequest)
	}}).Power(systemURI, allow)
	g, ctx := NewWithT(t), bmc.WithRevision(t.Context(), "1")
	g.Expect([]error{
		power.Switch(ctx, bmc.On), power.Switch(ctx, bmc.ForceOff), power.Reset(ctx, bmc.On),
		power.Switch(bmc.WithRevision(ctx, "2"), bmc.On),
	}).To(HaveEach(HaveField("Status", http.StatusBadRequest)))
	g.Expect(sent.Load()).To(BeEquivalentTo(4))
}

func TestASystemWithoutAUUIDGetsAStableOneOfItsOwn(t *testing.T) {
	g := NewWithT(t)
	uuidOf := func(uri, serial string) string {
		conn := fakeBMC(t, map[string]http.HandlerFunc{"GET " + uri: text(`{"SerialNumber": "` + serial + `"}`)})
		system, err := conn.Reader().System(t.Context(), uri)
		g.Expect(system.UUID, err).To(HaveLen(36))
		return system.UUID
	}
	g.Expect(uuidOf("/1", "A1")).To(And(Equal(uuidOf("/1", "A1")), Not(BeElementOf(uuidOf("/1", "A2"), uuidOf("/2", "A1")))))
	for _, placeholder := range []string{"", "To be filled by O.E.M.", "0123456789"} {
		g.Expect(uuidOf("/1", placeholder)).NotTo(Equal(uuidOf("/1", placeholder)), "at another address")
	}
}
