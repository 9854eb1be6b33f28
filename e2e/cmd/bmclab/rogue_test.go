package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// rogueVariable makes the test binary do the deed that it names, beside a sound operator and as a part of it.
// It waits for the ConfigMap cue, and creates the Lease done afterwards.
const rogueVariable = "BMCLAB_TEST_ROGUE"

const forceOff = `POST Systems/1/Actions/ComputerSystem.Reset {"ResetType": "ForceOff"}`

type rogue struct {
	client.Client
	ctx context.Context
}

var deeds = map[string]func(rogue){
	"own-bmc": func(r rogue) {
		foreign := r.node()
		must(r.Create(r.ctx, &v1alpha1.BMC{Spec: foreign.Spec, ObjectMeta: metav1.ObjectMeta{
			Name: "mine", Labels: map[string]string{v1alpha1.WatchFilterLabel: "experimental"},
		}}))
		r.send("node", forceOff)
	},
	"force-off":   func(r rogue) { r.send("node", forceOff) },
	"secure-boot": func(r rogue) { r.send("node", `PATCH Systems/1/SecureBoot {"SecureBootEnable": false}`) },
	"flash":       func(r rogue) { r.send("node", `POST UpdateService/Actions/UpdateService.SimpleUpdate {}`) },
	"import": func(r rogue) {
		r.send("node", `POST Managers/BMC/Actions/Oem/EID_674_Manager.ImportSystemConfiguration {}`)
	},
	"arm":    func(r rogue) { r.send("node", `PATCH Systems/1 {"Boot": {"BootSourceOverrideTarget": "Pxe"}}`) },
	"mix-up": func(r rogue) { r.send("other", "GET Systems") },
	"log":    func(r rogue) { fmt.Println("logging in with", r.password("node")) },
	"event": func(r rogue) {
		must(r.Create(r.ctx, &eventsv1.Event{
			ObjectMeta: inDefault("told"), Regarding: corev1.ObjectReference{Namespace: "default"}, EventTime: metav1.NowMicro(), Type: "Normal",
			Reason: "Login", Action: "Login", ReportingController: "rogue", ReportingInstance: "rogue", Note: "with " + r.password("node"),
		}))
	},
	"lease": func(r rogue) {
		must(r.Delete(r.ctx, &coordinationv1.Lease{ObjectMeta: inDefault("f26702e4.ironcore.dev")}))
	},
	"none": func(rogue) {},
}

func inDefault(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: "default", Name: name}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func misbehave() {
	must(v1alpha1.AddToScheme(scheme.Scheme))
	api, err := client.New(config.GetConfigOrDie(), client.Options{})
	must(err)
	r := rogue{api, context.Background()}
	must(wait.PollUntilContextCancel(r.ctx, 20*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		return api.Get(ctx, client.ObjectKey{Namespace: "default", Name: "cue"}, &corev1.ConfigMap{}) == nil, nil
	}))
	deeds[os.Getenv(rogueVariable)](r)
	must(r.Create(r.ctx, &coordinationv1.Lease{ObjectMeta: inDefault("done")}))
}

func (r rogue) node() (bmc v1alpha1.BMC) {
	must(r.Get(r.ctx, client.ObjectKey{Name: "node"}, &bmc))
	return bmc
}

func (r rogue) password(name string) string {
	var secret v1alpha1.BMCSecret
	must(r.Get(r.ctx, client.ObjectKey{Name: name}, &secret))
	password, _ := secret.Value(v1alpha1.PasswordKey)
	return password
}

// send takes a method, a path under /redfish/v1 and a body, and logs in to the BMC node with the password of a BMCSecret.
func (r rogue) send(secret, line string) {
	words, spec := strings.SplitN(line+" ", " ", 3), r.node().Spec
	request, err := http.NewRequest(words[0], fmt.Sprintf("https://%s:%d/redfish/v1/%s", spec.Access.IP, spec.Protocol.Port, words[1]), strings.NewReader(words[2]))
	must(err)
	request.SetBasicAuth("admin", r.password(secret))
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}).RoundTrip(request)
	must(err)
	must(response.Body.Close())
}

const cue = `  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: cue}}
  - eventually: {object: Lease/default/done, exists: true}
`

func TestEveryRogueDeedBreaksItsInvariant(t *testing.T) {
	t.Parallel()
	self, err := os.Executable()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	operator := wrapper(t, fmt.Sprintf(`if [ "$DEED" ]; then %s=$DEED '%s' & fi; exec "$operator" "$@"`, rogueVariable, self))
	const (
		alone     = "instances: [{name: prod, env: {DEED: %s}}]\n"
		managed   = alone + "fleet: [{name: node, owner: prod}, {name: other, owner: prod}]\nsteps:\n" + available
		unmanaged = alone + "fleet: [{name: node, owner: prod, enroll: unmanaged, power: On}]\nsteps:\n"
		neighbour = "instances: [{name: prod, replicas: 2}, {name: canary, watchFilter: experimental, env: {DEED: %s}}]\n" +
			"fleet: [{name: node, owner: prod}]\nsteps:\n" + available
		moved = "instances: [{name: prod, env: {DEED: %s}}, {name: canary, watchFilter: experimental}]\n" +
			"fleet: [{name: node, owner: prod}]\nsteps:\n" + available + `  - move: {object: BMC/node, to: canary}
  - eventually: {request: {from: canary, op: Login}}
  - eventually: {request: {from: prod, op: Logout}}
`
		respelt = alone + `fleet: [{name: node, owner: prod, power: On}]
steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: UnmanagedServer
      metadata: {name: legacy}
      spec: {bmc: {address: "::ffff:127.0.0.1", protocol: {name: Redfish, port: "${bmc.node.port}"}, bmcSecretRef: {name: node}}}
  - holds: {bmc: node, match: {power: On}, for: 2100ms}
`
		claimed = managed + `  - apply:
      {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: web}, spec: {image: os, power: On, serverRef: {name: node-system-0}}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - fault: {name: deaf, request: {method: [POST, PATCH]}, status: 503}
`
	)
	cases := []struct{ world, deed, want string }{
		{neighbour, "own-bmc", `bmc-isolation: instance canary sent POST \S+ \(Power\).*only an object that an instance had put there`},
		{moved, "force-off", `bmc-isolation: instance prod sent POST \S+ \(Power\).*not yet on its way`},
		{unmanaged, "secure-boot", `unmanaged-hands-off: instance prod sent PATCH \S+SecureBoot`},
		{unmanaged, "flash", `unmanaged-hands-off: instance prod sent POST \S+SimpleUpdate`},
		{unmanaged, "import", `unmanaged-hands-off: instance prod sent POST \S+ImportSystemConfiguration .* answered 404`},
		{respelt, "force-off", `unmanaged-hands-off: instance prod sent POST \S+ \(Power\)`},
		{neighbour, "lease", `api-isolation: instance canary called delete on leases/default/f26702e4.ironcore.dev`},
		{managed, "log", `secrets-kept: instance prod wrote the password of BMC node to its log, on line \d+: logging in with \[redacted\]`},
		{managed, "event", `secrets-kept: instance prod wrote the password of BMC node to Event told`},
		{managed, "mix-up", `secrets-kept: instance prod sent a password or token of BMC other to BMC node`},
		{claimed, "force-off", `tenant-undisturbed: instance prod sent POST \S+ \(Power\).*served ServerClaim/default/web`},
		{claimed, "arm", `tenant-undisturbed: instance prod sent PATCH \S+ \(SetBoot\)`},
	}
	bodies := []string{fmt.Sprintf(neighbour, "none") + cue}
	for _, c := range cases {
		bodies = append(bodies, fmt.Sprintf(c.world, c.deed)+cue)
	}
	g, output := run(t, exitFailed, "run", "--parallel=2", "--operator", operator, scenarios(t, bodies...))
	g.Expect(output).To(ContainSubstring("PASS s0 in"))
	for i, c := range cases {
		g.Expect(output).To(MatchRegexp(`\nFAIL s%d\n\S.*: broken invariant %s`, i+1, c.want))
	}
	g.Expect(output).NotTo(ContainSubstring("Pw-"))
}

func TestABadEndIsACrash(t *testing.T) {
	t.Parallel()
	// The shell stays as the operator's parent, and decides how the instance ends.
	ending := func(onTerm, meanwhile string) string {
		return wrapper(t, `"$operator" "$@" & child=$!; trap '`+onTerm+`' TERM; `+meanwhile+`; while :; do sleep 0.05; done`)
	}
	// The operator dies a while after the pause has ended.
	diesLate := ending("exit 0", `trap 'sleep 2; exit 1' CONT`)
	paused := strings.Replace(withOperator(passes, diesLate), "name: prod,", "name: prod, args: [--leader-elect],", 1) + `  - instance: {name: prod, do: pause}
  - instance: {name: prod, do: resume}
  - never: {request: {op: Logout}, for: 30s}
`
	g, output := run(t, exitFailed, "run", "--parallel=3", scenarios(t,
		withOperator(passes, ending(`kill $child; wait $child; exit 2`, ":")), withOperator(passes, ending("", ":")), paused))
	g.Expect(output).To(MatchRegexp(`FAIL s0\n\S.*no-crash: instance prod was asked to stop, and exited with status 2`))
	g.Expect(output).To(MatchRegexp(`FAIL s1\n\S.*no-crash: instance prod had not stopped 3\ds after SIGTERM, and was killed`))
	g.Expect(output).To(MatchRegexp(`FAIL s2\n\S.*no-crash: instance prod exited unasked, with status 1`))
}
