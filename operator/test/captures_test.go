package test

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/stmcginnis/gofish/schemas"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const capturesVariable = "REDFISHSIM_CAPTURES"

// expectation is an entry of testdata/captures.yaml.
type expectation struct {
	Profile string
	Add     []string
	Hosts   *int
	// Stops maps a kind to part of the Ready message at which its objects must stop.
	Stops map[string]string
	// Lacks has "processors" or "drives" if the capture has none.
	Lacks []string
	// Updates has "BIOS" and "BMC" if those are to be updated.
	Updates []string
}

func TestEachCaptureOfAFolderIsEnrolledClaimedAndConfigured(t *testing.T) {
	folder := os.Getenv(capturesVariable)
	if folder == "" {
		t.Skip("$" + capturesVariable + " names no folder of captures")
	}
	r := newRig(t)
	entries, err := os.ReadDir(folder)
	r.Expect(entries, err).NotTo(BeEmpty())
	var expectations map[string]expectation
	text, err := os.ReadFile("testdata/captures.yaml")
	r.Expect(cmp.Or(err, yaml.UnmarshalStrict(text, &expectations))).To(Succeed())

	running := r.start("--resource-polling-interval=1s", "--power-polling-interval=1s", "--bmc-request-rate=0", "--firmware-settle-time=3s")
	r.playBootService()
	// The subtests mostly wait, so more of them run at once than -parallel would allow.
	var subtests sync.WaitGroup
	slots := make(chan struct{}, 12)
	for i, entry := range entries {
		slots <- struct{}{}
		subtests.Go(func() {
			defer func() { <-slots }()
			t.Run(entry.Name(), func(t *testing.T) {
				c := capture{rig: r.in(t), expectation: expectations[entry.Name()], name: fmt.Sprintf("%s-%d", r.id, i), registry: running.registry}
				c.check(filepath.Join(folder, entry.Name()))
			})
		})
	}
	subtests.Wait()
}

// capture takes one captured BMC through its life.
type capture struct {
	*rig
	expectation
	name, registry string
	hardware       *redfishsim.BMC
}

// reaches waits for a reason, or for the stop that is expected in its place.
func (c capture) reaches(kind, name, reason string) bool {
	c.t.Helper()
	if message, stops := c.Stops[kind]; stops {
		c.Eventually(c.condition(kind, name, v1alpha1.ConditionReady)).Should(ContainSubstring(message), "%s/%s", kind, name)
		return false
	}
	c.await(kind, name, reason)
	return true
}

func (c capture) check(path string) {
	added, err := c.fleet.Add(redfishsim.Spec{Name: c.name, Mockup: path, Profile: c.Profile, Add: c.Add})
	c.Expect(err).NotTo(HaveOccurred())
	c.hardware = added[0]
	c.enrolAt(c.name, c.hardware)
	connected := c.reaches("BMC", c.name, "Connected")
	servers := c.servers()
	if hosts := *cmp.Or(c.Hosts, new(1)); len(servers) != hosts {
		c.t.Fatalf("%d Servers, where %d should be", len(servers), hosts)
	}
	if !connected || len(servers) == 0 {
		return
	}
	for i, server := range servers {
		// Some of DMTF's examples give one UUID to several systems.
		if slices.ContainsFunc(servers[:i], func(other v1alpha1.Server) bool { return other.Spec.SystemUUID == server.Spec.SystemUUID }) {
			c.await("Server", server.Name, "Conflict")
		} else if c.reaches("Server", server.Name, "WaitingForRegistration") {
			c.checkDiscovery(server)
			c.checkClaim(server)
			c.checkBIOS(server)
		}
	}
	c.create("BMCUser", c.name, "spec: {userName: robot, roleID: Operator, bmcRef: {name: %s}}", c.name)
	c.await("BMCUser", c.name, "LoginVerified")
	c.Expect(c.hardware.State().Accounts).To(HaveKeyWithValue("robot", redfishsim.AccountState{Role: "Operator", Enabled: true}))
	c.checkFirmware(servers[0])
}

func (c capture) asServer(object *unstructured.Unstructured) (server v1alpha1.Server) {
	c.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &server)).To(Succeed())
	return server
}

func (c capture) servers() (servers []v1alpha1.Server) {
	for _, object := range c.list("Server") {
		if server := c.asServer(&object); server.Spec.BMCRef.Name == c.name {
			servers = append(servers, server)
		}
	}
	return servers
}

func (c capture) host(server v1alpha1.Server) redfishsim.SystemState {
	systems := c.hardware.State().Systems
	i := slices.IndexFunc(systems, func(system redfishsim.SystemState) bool {
		return filepath.Clean(system.URI) == filepath.Clean(server.Spec.SystemURI)
	})
	c.Expect(i).NotTo(BeNumerically("<", 0), "no system at %s", server.Spec.SystemURI)
	return systems[i]
}

// checkDiscovery reports as the probe does: with the UUID that its ignition gives it.
func (c capture) checkDiscovery(server v1alpha1.Server) {
	c.Expect(c.host(server).Stage).To(Equal(machine.Network))
	encoded, _, _ := unstructured.NestedString(c.get("Secret", server.Name).Object, "data", "ignition")
	ignition, err := base64.StdEncoding.DecodeString(encoded)
	flag := regexp.MustCompile(`--server-uuid=(\S+)`).FindSubmatch(ignition)
	c.Expect(flag, err).To(HaveLen(2))
	report := fmt.Sprintf(`{"systemUUID": %q, "data": {"timestamp": %q}}`, flag[1], time.Now().Format(time.RFC3339))
	c.Expect(fetch("POST", c.registry+"/register", "", report)).To(HavePrefix("201"))
	c.await("Server", server.Name, "Available")
	c.Expect(c.host(server).Power).To(Equal(machine.Off))

	status := c.asServer(c.get("Server", server.Name)).Status
	drives := 0
	for _, storage := range status.Storages {
		drives += len(storage.Drives)
	}
	gap := cmp.Or(meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionInventoryComplete), &metav1.Condition{}).Message
	c.t.Logf("%s: %d processors, %d drives. %.150s", server.Spec.SystemURI, len(status.Processors), drives, gap)
	for part, count := range map[string]int{"processors": len(status.Processors), "drives": drives} {
		if count == 0 && !slices.Contains(c.Lacks, part) {
			c.t.Errorf("%s has no %s", server.Spec.SystemURI, part)
		}
	}
}

func (c capture) checkClaim(server v1alpha1.Server) {
	c.create("ServerClaim", server.Name+"-claim", "spec: {image: os, power: 'On', serverRef: {name: %s}}", server.Name)
	c.await("Server", server.Name, "Reserved")
	c.Expect(c.host(server).Stage).To(Equal(machine.Network))
}

// checkBIOS validates each attribute against its own value, and changes the first enumeration that can be changed.
func (c capture) checkBIOS(server v1alpha1.Server) {
	if len(c.host(server).BIOS) == 0 {
		return
	}
	system, state := c.readBIOS(server)
	var name, text string
	validated := 0
	for _, attribute := range slices.Sorted(maps.Keys(state.Current)) {
		current, entry := state.Current[attribute], state.Registry[attribute]
		if current == nil || entry.Type == schemas.PasswordAttributeType {
			continue
		}
		c.Expect(state.Registry.Convert(attribute, fmt.Sprint(current))).To(Equal(current), attribute)
		validated++
		if other := otherValue(state, attribute); name == "" && other != "" {
			name, text = attribute, other
		}
	}
	c.t.Logf("%d of %d attributes validate; the rest are passwords or null. Setting %q to %q. %s",
		validated, len(state.Current), name, text, state.RegistryGap)
	c.Expect(name).NotTo(BeEmpty())
	before := c.host(server).BIOS[name]
	c.create("BIOSSettings", server.Name, `spec: {serverRef: {name: %s}, version: %q, serverMaintenancePolicy: Enforced, `+
		`settingsFlow: [{name: one, priority: 1, settings: {%q: %q}}]}`, server.Name, system.BIOSVersion, name, text)
	if c.reaches("BIOSSettings", server.Name, "Applied") {
		c.Expect(c.host(server).BIOS[name]).NotTo(Equal(before))
		c.await("Server", server.Name, "Reserved")
	}
}

// otherValue returns another choice of a writable enumeration or, where there is no registry, of a switch.
func otherValue(state bmc.BIOSState, name string) string {
	current := fmt.Sprint(state.Current[name])
	opposites := map[string]string{"Enabled": "Disabled", "Disabled": "Enabled", "true": "false", "false": "true", "0": "1", "1": "0"}
	choices := []string{opposites[current]}
	for _, choice := range state.Registry[name].Value {
		choices = append(choices, fmt.Sprint(choice.ValueName))
	}
	for _, choice := range choices {
		value, err := state.Registry.Convert(name, choice)
		if choice != "" && err == nil && fmt.Sprint(value) != current && state.Registry.Writable(name) {
			return choice
		}
	}
	return ""
}

func (c capture) readBIOS(server v1alpha1.Server) (bmc.System, bmc.BIOSState) {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(c.fleet.CertificatePEM())
	pool := bmc.NewPool(bmc.Options{TLS: &tls.Config{RootCAs: roots}, RequestTimeout: patience})
	defer pool.Close()
	conn := pool.Acquire("test", bmc.Target{
		Scheme: "https", Host: c.hardware.Addr().String(), Username: c.hardware.Username(), Password: c.hardware.Password(),
	})
	system, err := conn.Reader().System(c.t.Context(), server.Spec.SystemURI)
	c.Expect(err).NotTo(HaveOccurred())
	state, err := conn.BIOS(system, bmc.Guard{}).Read(c.t.Context())
	c.Expect(err).NotTo(HaveOccurred())
	return system, state
}
