package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/bmclab-dev/bmclab/redfishsim"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
)

type result struct {
	Status   int
	Out, Err string
}

func command(t *testing.T, args ...string) result {
	ctx, cancel := context.WithTimeout(t.Context(), sim.Patience)
	defer cancel()
	var stdout, stderr strings.Builder
	status := run(ctx, args, &stdout, &stderr)
	return result{status, stdout.String(), stderr.String()}
}

func prints(pattern string) OmegaMatcher {
	return And(HaveField("Err", ""), HaveField("Status", 0), HaveField("Out", MatchRegexp(pattern)))
}

func fails(status int, text string) OmegaMatcher {
	return And(HaveField("Err", ContainSubstring(text)), HaveField("Status", status))
}

// background runs a command until the test ends, when it must stop cleanly.
func background(t *testing.T, args ...string) *gbytes.Buffer {
	output, status := gbytes.NewBuffer(), make(chan int)
	ctx, interrupt := context.WithCancel(context.Background())
	go func() { status <- run(ctx, args, output, output) }()
	t.Cleanup(func() {
		interrupt()
		NewWithT(t).Expect(<-status).To(BeZero(), "%s", output.Contents())
	})
	return output
}

var freePorts = []string{"serve", "--listen", "127.0.0.1:0", "--control", "127.0.0.1:0"}

// serve starts a fleet, points the other commands at it and returns its inventory.
func serve(t *testing.T, args ...string) (inventory []inventoryEntry) {
	g, file := NewWithT(t), filepath.Join(t.TempDir(), "inventory.json")
	output := background(t, append(append(freePorts, "--inventory", file), args...)...)
	g.Eventually(output, sim.Patience).Should(gbytes.Say("Serving"))
	t.Setenv(controlVariable, regexp.MustCompile(`Control API: (\S+)`).FindStringSubmatch(string(output.Contents()))[1])

	text, err := os.ReadFile(file)
	g.Expect(json.Unmarshal(text, &inventory), err).To(Succeed())
	g.Expect(os.Stat(file)).To(HaveField("Mode()", os.FileMode(0o600)))
	g.Expect(string(output.Contents())).NotTo(ContainSubstring(inventory[0].Password))
	return inventory
}

func read(g Gomega, client *http.Client, bmc inventoryEntry, path string) int {
	request, err := http.NewRequest(http.MethodGet, bmc.URL+path, nil)
	g.Expect(err).NotTo(HaveOccurred())
	request.SetBasicAuth(bmc.Username, bmc.Password)
	request.Close = true
	reply, err := client.Do(request)
	g.Expect(err).NotTo(HaveOccurred())
	defer reply.Body.Close()
	return reply.StatusCode
}

func TestServeWritesWhatClientsNeed(t *testing.T) {
	g, certificate := NewWithT(t), filepath.Join(t.TempDir(), "ca.pem")

	inventory := serve(t, "--count", "2", "--profile", "dell", "--username", "root", "--password", "calvin", "--cert-out", certificate)

	g.Expect(inventory).To(HaveExactElements(HaveField("Name", "bmc-0"), And(HaveField("Name", "bmc-1"), HaveField("Password", "calvin"))))
	roots := x509.NewCertPool()
	pem, err := os.ReadFile(certificate)
	g.Expect(roots.AppendCertsFromPEM(pem), err).To(BeTrue())
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	g.Expect(read(g, client, inventory[1], "/redfish/v1/Systems/System.Embedded.1")).To(Equal(200))
}

func TestScriptingARunningFleet(t *testing.T) {
	g := NewWithT(t)
	t.Setenv(tokenVariable, "open sesame")
	fleet := sim.WriteFile(t, t.TempDir(), "fleet.yaml", "fleet: [{name: node}]\nfaults: [{name: once, status: 503, times: 1}]")
	node := serve(t, "--http", "--fleet", fleet)[0]
	followed := background(t, "journal", "--follow", "--op", "Read")

	g.Expect(read(g, http.DefaultClient, node, sim.System)).To(Equal(503))
	g.Eventually(followed, sim.Patience).Should(gbytes.Say(`node +127.0.0.1 +Read +503 GET /redfish/v1/Systems/1 \[once\]`))
	g.Expect(command(t, "fault", "add", "{name: gone, request: {path: '*/Bios'}, status: 404}")).To(prints("^$"))
	g.Expect(read(g, http.DefaultClient, node, sim.BIOS)).To(Equal(404))
	g.Expect(command(t, "fault", "clear", "gone")).To(prints("^$"))
	g.Expect(read(g, http.DefaultClient, node, sim.BIOS)).To(Equal(200))
	g.Expect(command(t, "fault", "list")).To(prints(`once +true +1 .*\ngone +false +1 `))
	g.Expect(command(t, "journal", "--applied", "--json")).To(prints(`^{"seq":6,.*"status":200.*}\n$`))
	read(g, http.DefaultClient, node, "/%1B[2J%0Aforged")
	g.Expect(command(t, "journal", "--status", "404")).To(prints(regexp.QuoteMeta(`GET "/\x1b[2J\nforged"`)))

	g.Expect(command(t, "add", "rack", "--count", "2", "--profile", "hpe", "--quirk", "wedged")).To(prints(`rack-1 +http://\S+ +hpe +Off +wedged`))
	g.Expect(command(t, "remove", "rack-0")).To(prints("^$"))
	g.Expect(command(t, "restart", "rack-1")).To(prints("^$"))
	g.Expect(command(t, "host", "node", "powerOn", "--bios", "AdminPhone=a=b,c")).To(prints("^$"))
	g.Expect(command(t, "state", "node")).To(prints(`"AdminPhone": "a=b,c"`))
	g.Expect(command(t, "list")).To(prints(`^NAME.*\nnode .* On .*\nrack-1 .*\n$`))
	g.Expect(command(t, "reset")).To(prints("^$"))
	g.Expect(command(t, "list", "--json")).NotTo(prints(`"On"`))

	g.Expect(command(t, "state", "nod")).To(fails(exitFailed, `BMC "nod": there is no BMC of that name`))
	g.Expect(command(t, "host", "node", "--bios", "Frob=1")).To(fails(exitUsage, `unknown attribute "Frob"`))
	g.Expect(command(t, "fault", "add", "{name: a}")).To(fails(exitUsage, `rule:1: fault "a": no effect`))
	t.Setenv(tokenVariable, "wrong")
	g.Expect(command(t, "list")).To(fails(exitFailed, "token is missing or wrong"))
}

func TestTextStaysText(t *testing.T) {
	g, node := NewWithT(t), serve(t, "--http")[0]
	read(g, http.DefaultClient, node, "/%E2%80%AE%C2%9B")
	g.Expect(command(t, "journal", "--json")).To(prints(regexp.QuoteMeta(`"/\u202e\u009b"`)))
	g.Expect(command(t, "fault", "add", `{name: odd, status: 503, body: "\u202e"}`)).To(prints("^$"))
	g.Expect(command(t, "fault", "list", "--json")).To(prints(regexp.QuoteMeta(`"\u202e"`)))

	const hostile = "a\x1b[2J\nforged\u202e"
	for _, args := range [][]string{{"check", hostile}, append(freePorts, "--mockup", hostile)} {
		g.Expect(command(t, args...).Err).To(And(ContainSubstring("forged"), Not(MatchRegexp(`[\x1b\x{202e}]|(?m)^forged`))))
	}
}

func TestARefusedListOfFaultsPlacesNone(t *testing.T) {
	g := NewWithT(t)
	serve(t, "--http")
	g.Expect(command(t, "fault", "add", "[{name: a, status: 500}, {name: b, status: 500}]")).To(prints("^$"))

	g.Expect(command(t, "fault", "add", "[{name: c, drop: true}, {name: b, drop: true}]")).To(fails(exitFailed, `fault "b"`))
	g.Expect(command(t, "fault", "add", "[{name: d, drop: true}, {name: e, request: {bmc: x}, drop: true}]")).To(fails(exitUsage, `fault "e"`))

	g.Expect(command(t, "fault", "list")).To(prints(`^NAME.*\na .*\nb .*\n$`))
}

func TestAnEmptyJournalSaysIfItsBMCIsUnknown(t *testing.T) {
	g := NewWithT(t)
	serve(t, "--http")

	g.Expect(command(t, "journal", "--bmc", "bmc-0")).To(prints("^$"))
	g.Expect(command(t, "journal", "--bmc", "bmc")).To(Equal(result{Err: "No running BMC is called \"bmc\"; see 'redfishsim list'.\n"}))
}

func TestServeRefusesBadInput(t *testing.T) {
	t.Setenv(tokenVariable, "")
	taken := sim.Start(t, redfishsim.Spec{}).Addr().String()
	broken := sim.WriteFile(t, t.TempDir(), "fleet.yaml", "fleet:\n  - {name: a, profil: dell}")
	for args, want := range map[string]OmegaMatcher{
		"--profile del":                    fails(exitUsage, "choose from dell"),
		"--password=":                      fails(exitUsage, "cannot be empty"),
		"--count 0":                        fails(exitUsage, "count is 0"),
		"--time-scale -1":                  fails(exitUsage, "time scale must be"),
		"--listen 8000":                    fails(exitUsage, `--listen: address "8000"`),
		"--allow-events everywhere":        fails(exitUsage, "--allow-events"),
		"--control 0.0.0.0:0":              fails(exitUsage, "needs a token"),
		"--fleet " + broken:                And(HaveField("Err", HavePrefix(broken+":2: unknown key")), HaveField("Status", exitUsage)),
		"--fleet " + broken + " --count 2": fails(exitUsage, "[count fleet]"),
		"--listen " + taken:                fails(exitFailed, "choose other ports with --listen"),
		"--control " + taken:               fails(exitFailed, "choose another port with --control"),
		"--inventory " + broken + "/x":     fails(exitFailed, "--inventory"),
	} {
		NewWithT(t).Expect(command(t, append(freePorts, strings.Fields(args)...)...)).To(want, args)
	}
}

func TestCommandsThatNeedNoFleet(t *testing.T) {
	g := NewWithT(t)

	g.Expect(command(t, "profiles")).To(prints(`(?m)^dell +Dell iDRAC 9`))
	g.Expect(command(t, "quirks")).To(prints(`^(\S+ \(.+\)\n    .+\n(    https://.+\n)+){34}$`))
	g.Expect(command(t, "check", sim.WriteFile(t, t.TempDir(), "fleet.yaml", "fleet: [{name: a, count: 3}]"))).To(prints("^3 BMCs, 0 faults\n$"))
}
