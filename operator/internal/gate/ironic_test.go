package gate

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/baremetal/v1/nodes"
	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

func hostAt(ip, systemURI string, systems int) Host {
	host := Host{UnmanagedServer: &v1alpha1.UnmanagedServer{}, BMC: &v1alpha1.BMC{}}
	host.Spec.SystemURI, host.Status.SystemUUID = systemURI, "ab-12"
	host.BMC.Spec = v1alpha1.BMCSpec{Hostname: "bmc.example", Protocol: v1alpha1.Protocol{Port: 443}}
	host.BMC.Status = v1alpha1.BMCStatus{IP: ip, Machine: &v1alpha1.MachineIdentity{SystemUUIDs: make([]string, systems)}}
	return host
}

func TestANodeIsMatchedOnlyIfItIsSurelyTheHost(t *testing.T) {
	const one, two, ip = "/redfish/v1/Systems/1", "/redfish/v1/Systems/2", "192.0.2.1"
	type info = map[string]any
	redfish := func(address, system string) info {
		return info{"redfish_address": address, "redfish_system_id": system}
	}
	for _, c := range []struct {
		host  Host
		nodes []info
		want  string
	}{
		{hostAt(ip, "", 1), []info{redfish("https://192.0.2.10", ""), redfish(ip, one)}, "n1"},
		{hostAt(ip, "", 1), []info{redfish("https://BMC.example.:443/", "")}, "n0"},
		{hostAt("2001:db8::1", "", 1), []info{redfish("https://[2001:DB8:0::1]", "")}, "n0"},
		{hostAt(ip, "", 1), []info{{"redfish_address": 7}, {"ipmi_address": ip}}, "n1"},
		{hostAt(ip, two, 2), []info{redfish(ip, one), redfish(ip, two+"/")}, "n1"},
		{hostAt(ip, "", 2), []info{redfish(ip, one), redfish(ip, "/redfish/v1/Systems/AB-12")}, "n1"},
		{hostAt(ip, "", 2), []info{redfish(ip, one)}, `of the nodes with its BMC \(n0\), none is known.*`},
		{hostAt(ip, two, 2), []info{redfish(ip, "")}, `of the nodes with its BMC \(n0\), none is known.*`},
		{hostAt(ip, "", 1), []info{redfish(ip, ""), {"ipmi_address": ip}}, `several nodes .*\(n0, n1\).*`},
		{hostAt(ip, "", 1), []info{redfish(ip+":8443", ""), redfish("http://"+ip, "")}, "no node .*ironic-node"},
		{hostAt(ip, "", 1), []info{{"ipmi_address": ip, "ipmi_bridging": "dual"}, {}}, "no node .*"},
	} {
		var all []nodes.Node
		for i, driverInfo := range c.nodes {
			all = append(all, nodes.Node{Name: fmt.Sprint("n", i), DriverInfo: driverInfo})
		}
		found, err := match(c.host, all)
		got := fmt.Sprint(err)
		if err == nil {
			got = found.Name
		}
		NewWithT(t).Expect(got).To(MatchRegexp("^"+c.want+"$"), "%v", c.nodes)
	}
}

func TestEveryPageOfNodesIsSearched(t *testing.T) {
	g := NewWithT(t)
	pages := map[string]string{"": `{"uuid": "a"}`, "a": `{"uuid": "b", "driver_info": {"redfish_address": "192.0.2.1"}}`}
	requests := 0
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		if requests++; requests == 2 {
			reply.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		reply.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(reply, `{"nodes": [%s]}`, pages[request.FormValue("marker")])
	}))
	defer server.Close()
	ironic := &Ironic{Client: &gophercloud.ServiceClient{ProviderClient: &gophercloud.ProviderClient{}, Endpoint: server.URL + "/"}}
	for range 2 {
		g.Expect(ironic.lookUp(t.Context(), hostAt("192.0.2.1", "", 1))).To(HaveField("UUID", "b"))
	}
	g.Expect(requests).To(Equal(4), "three pages and a retry, once for all hosts")
}

func TestTheStateOfANode(t *testing.T) {
	for _, c := range []struct {
		node nodes.Node
		want OmegaMatcher
	}{
		{nodes.Node{ProvisionState: "available", PowerState: "power off"}, Equal(State{Off: true})},
		{nodes.Node{ProvisionState: "available", PowerState: "power on", InstanceUUID: "x"}, Equal(State{Tenant: true})},
		{nodes.Node{ProvisionState: "available", TargetPowerState: "power on"}, Equal(State{Locked: "is on its way to power on"})},
		{nodes.Node{ProvisionState: "deleting", InstanceUUID: "x"}, Equal(State{Busy: `is in the state "deleting"`})},
		{nodes.Node{ProvisionState: "manageable"}, Equal(State{Unfit: "has no known power state"})},
		{nodes.Node{ProvisionState: "clean failed"}, HaveField("Unfit", ContainSubstring("must be manageable"))},
		{nodes.Node{Maintenance: true}, And(HaveField("Held", false), HaveField("Unfit", ContainSubstring("someone else's")))},
		{nodes.Node{Maintenance: true, MaintenanceReason: "ours"}, And(HaveField("Held", true), HaveField("Unfit", ""))},
	} {
		NewWithT(t).Expect(stateOf(&c.node, "ours")).To(c.want)
	}
}
