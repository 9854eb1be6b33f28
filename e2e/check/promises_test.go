package check_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func TestAPromiseCountsOnlyWhereItWasPutToTheTest(t *testing.T) {
	const missesNode = "spec: {bmcRef: {name: node}}, status: {conditions: [{type: Ready, status: 'False', reason: NotFound, message: BMC node not found}]}"
	unmanaged := func(s *story) {
		s.put(0, user, "BMC/node", "", "spec: {"+access+"}")
		s.put(0, user, "UnmanagedServer/host", "", "spec: {bmcRef: {name: node}}")
	}
	for name, c := range map[string]struct {
		events func(*story)
		want   []check.Promise
	}{
		"one shard":      {func(s *story) { s.request(1, prod, journal.Read); s.request(2, "prod/1", journal.Read) }, nil},
		"two shards":     {func(s *story) { s.request(1, prod, journal.Read); s.request(2, canary, journal.Read) }, []check.Promise{check.ShardsKeepApart}},
		"absent target":  {func(s *story) { s.put(1, prod, "Server/a", "", missesNode) }, nil},
		"later target":   {func(s *story) { s.put(1, prod, "Server/a", "", missesNode); s.put(2, user, "BMC/node", inCanary, "") }, nil},
		"foreign target": {func(s *story) { s.put(0, user, "BMC/node", inCanary, ""); s.put(1, prod, "Server/a", "", missesNode) }, []check.Promise{check.ForeignIsNotFound}},
		"managed BIOS":   {func(s *story) { s.request(5, prod, journal.WriteBIOS) }, nil},
		"unused gate":    {unmanaged, nil},
		"used gate":      {func(s *story) { unmanaged(s); s.request(5, prod, journal.WriteBIOS) }, []check.Promise{check.GateHolds}},
	} {
		NewWithT(t).Expect(check.Tested(loadScenario(t, "holds: {objects: BMC, count: 0}"), tell(c.events))).To(Equal(c.want), name)
	}
}

func TestEachHostHasItsObjectOwnerAndGate(t *testing.T) {
	g := NewWithT(t)
	hostsAt := func(now float64) []check.Host {
		return check.Hosts(loadScenario(t, "holds: {objects: BMC, count: 0}"), tell(func(s *story) {
			s.bmcState(func(state *redfishsim.State) { state.Systems[1].Power, state.Unplugged = "On", true })
			s.put(0, user, "BMC/by-another-name", "", "spec: {"+access+"}")
			s.put(1, prod, "Server/a", "", "spec: {bmcRef: {name: by-another-name}, systemUUID: U0}, status: {state: Available}")
			s.put(2, user, "UnmanagedServer/b",
				inCanary+`, annotations: {metal.ironcore.dev/maintenance-ready: "true", metal.ironcore.dev/gate-expires: "2030-01-01T00:01:00Z"}`,
				"spec: {bmcRef: {name: by-another-name}, systemURI: /s/1}")
			s.Taken = at(now)
		}))
	}
	g.Expect(hostsAt(10)).To(Equal([]check.Host{
		{BMC: "node", Network: "default", Object: "Server/a", Owners: []string{"prod"}, Power: "Off", State: "Available", Offline: true},
		{BMC: "node", Network: "default", System: 1, Object: "UnmanagedServer/b", Owners: []string{"canary"}, Power: "On", State: "Unmanaged", Gate: "open", Offline: true},
	}))
	g.Expect(hostsAt(70)[1].Gate).To(Equal("closed"), "the opening has expired")
}
