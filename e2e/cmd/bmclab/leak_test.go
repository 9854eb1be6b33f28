package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// leakVariable makes the test binary request the BMC that it names, and exit.
const leakVariable = "BMCLAB_TEST_LEAK"

// leak looks a BMC up as the instance whose child it is, and waits for the BMC's reply.
func leak() {
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		panic(err)
	}
	api, err := client.New(config.GetConfigOrDie(), client.Options{Scheme: scheme})
	if err != nil {
		panic(err)
	}
	var bmc v1alpha1.BMC
	if err := api.Get(context.Background(), client.ObjectKey{Name: os.Getenv(leakVariable)}, &bmc); err != nil {
		panic(err)
	}
	careless := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	if response, err := careless.Get(fmt.Sprintf("https://%s:%d/redfish/v1/Chassis", bmc.Spec.Access.IP, bmc.Spec.Protocol.Port)); err == nil {
		response.Body.Close()
	}
}

// watchVariable makes the test binary a foreign operator, which watches the resource that it names until it is stopped.
const watchVariable = "BMCLAB_TEST_WATCH"

func watch() {
	resource := dynamic.NewForConfigOrDie(config.GetConfigOrDie()).Resource(v1alpha1.GroupVersion.WithResource(os.Getenv(watchVariable)))
	watcher, err := resource.Watch(context.Background(), metav1.ListOptions{})
	if err != nil {
		panic(err)
	}
	<-watcher.ResultChan()
}

func TestAnOperatorWithoutItsFilterIsCaught(t *testing.T) {
	t.Parallel()
	unfiltered := wrapper(t, `for arg; do shift; case $arg in --watch-filter*) ;; *) set -- "$@" "$arg";; esac; done
exec "$operator" "$@"`)
	g, output := run(t, exitFailed, "run", "--run", "^shards-on", "--operator", unfiltered)

	const attempt = `broken invariant bmc-isolation: instance canary sent GET /redfish/v1/ \(Read\) to BMC rack-0 at \S+, `
	g.Expect(output).To(MatchRegexp(`one-network.yaml: ` + attempt + `answered 200`))
	g.Expect(output).To(MatchRegexp(`separate-networks.yaml: ` + attempt + `blocked by the network`))
	// Both filtered instances leak, and the events are those around whichever came first.
	first := regexp.MustCompile(`separate-networks.yaml: broken invariant bmc-isolation: instance (\w+) sent .* to BMC (\S+) at (\S+),`).FindStringSubmatch(output)
	g.Expect(output).To(MatchRegexp(`The events around it:\n(    .*\n)*    %s  %s/0  Read %s  GET /redfish/v1/  blocked\n`, first[3], first[1], first[2]))
	g.Expect(output).To(ContainSubstring("0 passed, 2 failed"))
}

func TestALeakFromAChildProcessIsCaught(t *testing.T) {
	t.Parallel()
	self, err := os.Executable()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for name, form := range map[string]string{
		"child":  `%s='rack-1' '%s'`,
		"orphan": `(%s='rack-1' '%s' &)`,
	} {
		t.Run(name, func(t *testing.T) {
			leaky := wrapper(t, `case "$*" in *=experimental*) `+fmt.Sprintf(form, leakVariable, self)+`;; esac; "$operator" "$@"`)
			g, output := run(t, exitFailed, "run", "--run", "^shards-on", "--operator", leaky)

			const attempt = `broken invariant bmc-isolation: instance canary sent GET /redfish/v1/Chassis \(Read\) to BMC rack-1 at \S+, `
			g.Expect(output).To(MatchRegexp(`one-network.yaml: ` + attempt + `answered 401`))
			g.Expect(output).To(MatchRegexp(`separate-networks.yaml: ` + attempt + `blocked by the network`))
			g.Expect(output).NotTo(MatchRegexp(`instance (prod|edge)|no-session-leak`))
		})
	}
}

func TestNothingPassesWithAProgramThatOnlySleeps(t *testing.T) {
	t.Parallel()
	sleeper := wrapper(t, "exec sleep 600")
	g, output := run(t, exitInconclusive, "run", "--tag", "core", "--operator", sleeper, "--start-timeout", "200ms")
	g.Expect(output).To(ContainSubstring("instance prod never watched the API"))
	g.Expect(output).To(MatchRegexp(`\n0 passed, 0 failed, \d+ inconclusive`))

	// These steps would all be true of a sleeper.
	_, output = run(t, exitInconclusive, "run", "--operator", sleeper, "--start-timeout", "200ms",
		scenarios(t, "instances: [{name: prod}]\nsteps: [{never: {request: {op: Write}}}]",
			"instances: [{name: prod, started: false}]\nsteps: [{instance: {name: prod, do: start}}, {never: {request: {op: Write}}}]"))
	g.Expect(output).To(ContainSubstring("0 passed, 0 failed, 2 inconclusive"))
}

func TestACrashFailsAtOnceWithItsLastWords(t *testing.T) {
	t.Parallel()
	g, output := run(t, exitFailed, "run", "--operator", wrapper(t, "echo 'the cause' >&2; seq 100; exit 7"), scenarios(t, oneServer+available))
	g.Expect(output).To(MatchRegexp(`(?s)instance prod exited unasked, with status 7. It printed:\n    the cause\n.*\.\.\.\n    91\n.*    100\n`))
}
