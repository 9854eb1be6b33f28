package check_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/controlplane"
	"github.com/bmclab-dev/bmclab/operator/config"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

const (
	prod, canary, user = "prod/0", "canary/0", ""

	inCanary = "labels: {metal.ironcore.dev/watch-filter: experimental}"
	access   = "access: {ip: 127.0.0.1}, protocol: {port: 1}"
	// writeTime is how long each write to the API takes, in seconds.
	writeTime = 0.1
)

var crds, _ = controlplane.ReadCRDs(config.CRDs)

// loadScenario has the instances prod and canary, and the BMC node with two systems.
func loadScenario(t testing.TB, step string) *scenario.Scenario {
	t.Helper()
	return loadText(t, `instances: [{name: prod}, {name: canary, watchFilter: experimental}], fleet: [{name: node, systems: 2, owner: prod}],
steps: [{name: earlier, host: {bmc: node, do: reboot}}, {`+step+`}]`)
}

// loadText takes the keys of a scenario that follow its name.
func loadText(t testing.TB, keys string) *scenario.Scenario {
	t.Helper()
	text := "{apiVersion: bmclab/v1, kind: Scenario, name: s, " + keys + "}"
	loaded, err := scenario.Loader{CRDs: crds}.LoadFS(fstest.MapFS{"s.yaml": {Data: []byte(text)}}, "dir")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return loaded[0]
}

// story builds a history. Its times are seconds from the start.
type story struct {
	history.History
	incarnations map[string]int
}

func at(seconds float64) time.Time {
	return time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(seconds * float64(time.Second)))
}

func tell(events func(*story)) *history.History {
	s := &story{incarnations: map[string]int{}}
	s.Fleet.Addresses = map[string]string{"node": "127.0.0.1:1"}
	s.Fleet.MACs = map[string]string{"node": "02:00:00:00:00:0A"}
	s.bmcState(func(*redfishsim.State) {})
	events(s)
	return &s.History
}

func (s *story) bmcState(change func(*redfishsim.State)) {
	state := redfishsim.State{Systems: []redfishsim.SystemState{{UUID: "u0", URI: "/s/0", Power: "Off"}, {UUID: "u1", URI: "/s/1", Power: "Off"}}}
	change(&state)
	s.Fleet.States = append(s.Fleet.States, history.BMCState{BMC: "node", State: state})
}

// put stores a version of Kind/name. metadata and rest are YAML keys with their values.
func (s *story) put(when float64, by, ref, metadata, rest string) {
	kind, name, _ := strings.Cut(ref, "/")
	object := &unstructured.Unstructured{}
	text := fmt.Sprintf("metadata: {%s}\n<<: {%s}", metadata, rest)
	if err := yaml.Unmarshal([]byte(text), &object.Object); err != nil {
		panic(err)
	}
	object.SetAPIVersion("metal.ironcore.dev/v1alpha1")
	object.SetKind(kind)
	object.SetName(name)
	object.SetUID(types.UID(fmt.Sprint(ref, s.incarnations[ref])))
	if kind == "ServerClaim" || kind == "ServerMaintenance" || kind == "ServerBootConfiguration" {
		object.SetNamespace("default")
	}
	s.Changes = append(s.Changes, history.Change{Object: object, By: by, When: history.Span{From: at(when), Until: at(when + writeTime)}})
}

func (s *story) remove(when float64, by, ref string) {
	s.put(when, by, ref, "", "")
	s.Changes[len(s.Changes)-1].Deleted = true
	s.incarnations[ref]++
}

// request adds a request to system 0 of node, on a connection of its own.
func (s *story) request(when float64, sender string, op journal.Op) *journal.Entry {
	s.Fleet.Requests = append(s.Fleet.Requests, journal.Entry{
		Time: at(when), Conn: uint64(len(s.Fleet.Requests)), BMC: "node", Sender: sender, Op: op, Method: "POST", Path: "/p",
		Applied: true, Body: `{"Attributes": {"A": "x"}}`,
	})
	return &s.Fleet.Requests[len(s.Fleet.Requests)-1]
}
