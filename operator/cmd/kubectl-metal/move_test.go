package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/move"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

func (c cluster) mover(t *testing.T, to string, args ...string) *mover {
	m := &mover{timeout: time.Minute, stdout: t.Output(), stderr: t.Output()}
	m.request.To = move.Destination{Key: v1alpha1.WatchFilterLabel, Value: to}
	c.Expect(m.complete(args)).To(Succeed())
	return m
}

// failingWriter stops a move after some patches.
type failingWriter struct {
	client.Writer
	left int
}

func (w *failingWriter) Patch(ctx context.Context, object client.Object, patch client.Patch, options ...client.PatchOption) error {
	if w.left--; w.left < 0 {
		return errors.New("interrupted")
	}
	return w.Writer.Patch(ctx, object, patch, options...)
}

// racingClient deletes an object just before the first patch.
type racingClient struct {
	client.Client
	doomed client.Object
}

func (r *racingClient) Patch(ctx context.Context, object client.Object, patch client.Patch, options ...client.PatchOption) error {
	return errors.Join(client.IgnoreNotFound(r.Delete(ctx, r.doomed)), r.Client.Patch(ctx, object, patch, options...))
}

func TestAMoveOutlastsAMemberThatIsDeleted(t *testing.T) {
	c := newCluster(t)
	c.add("a BMCSecret login", bmc("a", "node", "192.0.2.1", "login"), "a BMCUser robot spec: {userName: u, roleID: r, bmcRef: {name: node}}")
	doomed := &unstructured.Unstructured{}
	doomed.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("BMCUser"))
	doomed.SetName("robot")
	m := c.mover(t, "b", "bmc/node")
	c.Expect(m.run(c.ctx, &racingClient{c, doomed})).To(Succeed())
	c.Expect(c.in("b")).To(ConsistOf("BMC/node", "BMCSecret/login"))
}

func TestMove(t *testing.T) {
	c := newCluster(t)
	c.add(
		"a BMCSecret login", bmc("a", "node", "192.0.2.1", "login"),
		"a Server one spec: {systemUUID: a, bmcRef: {name: node}}, status: {state: Available}",
		"a UnmanagedServer two spec: {bmc: {address: 192.0.2.1, protocol: {name: Redfish, port: 443}, bmcSecretRef: {name: login}}}",
		"a BIOSSettings tune spec: {version: x, serverRef: {name: one}}",
		"a Secret bind apiVersion: v1",
		"a BMCSettings time spec: {version: x, BMCRef: {name: node}, variables: [{key: A, valueFrom: {secretKeyRef: {namespace: default, name: bind, key: k}}},"+
			" {key: B, valueFrom: {configMapKeyRef: {namespace: default, name: $(A), key: k}}}]}",
		"stranger BMCUser sly spec: {userName: u, roleID: r, bmcRef: {name: node}}",
	)
	group := c.in("a")
	c.expect(0, And(ContainSubstring("BMCSecret/login would move"), ContainSubstring("no running instance owns"), ContainSubstring("reads ConfigMap/default/$(A)")), "move", "server/one", "--to", "b", "--dry-run")
	c.Expect(c.in("a")).To(Equal(group))

	from := "a"
	for patches, done := 0, false; !done; patches++ {
		to := fmt.Sprint("b", patches)
		request := move.Request{Roots: []objectgraph.ID{{Kind: "Server", Name: "one"}}, To: move.Destination{Key: v1alpha1.WatchFilterLabel, Value: to}}
		plan, err := move.NewPlan(c.graph(), request)
		c.Expect(err).NotTo(HaveOccurred())
		done = plan.Apply(c.ctx, &failingWriter{c, patches}, func(objectgraph.ID) {}) == nil
		c.expect(0, Not(BeEmpty()), "move", "bmc/node", "--to", from)
		c.Expect(c.in(from)).To(Equal(group), "moved back after %d patches", patches)

		plan, err = move.NewPlan(c.graph(), request)
		c.Expect(err).NotTo(HaveOccurred())
		c.Expect(plan.Apply(c.ctx, &failingWriter{c, patches}, func(objectgraph.ID) {}) == nil).To(Equal(done))
		c.expect(0, Not(BeEmpty()), "move", "server/one", "--to", to)
		c.Expect(c.in(to)).To(Equal(group), "after %d patches", patches)
		from = to
	}
	c.expect(0, ContainSubstring("BMC/node moved"), "move", "bmcs", "node", "--to", "")
	c.Expect(c.in("")).To(Equal(group))

	c.add(bmc("-", "other", "192.0.2.2", "login"), "- ServerMaintenance fix spec: {serverRef: {name: one}}, status: {state: InMaintenance}")
	c.expect(1, And(
		ContainSubstring("BMCSecret/login is shared with BMC/other, which stays"),
		ContainSubstring("ServerMaintenance/default/fix is busy: its state is InMaintenance"),
	), "move", "server/one", "--to", "c")
	c.Expect(c.in("")).To(ContainElements(group))
	c.addInstance("default", "{}", 0)
	c.addInstance("gpu", `{"labelSelector": "gpu"}`, 0)
	c.expect(1, ContainSubstring("would be in both"), "move", "server/one", "--label", "gpu", "--to", "a")
	c.expect(2, ContainSubstring("Server/three does not exist"), "move", "server/three", "--to", "c")
	c.expect(2, ContainSubstring(`"to" not set`), "move", "server/one")
	c.expect(2, ContainSubstring("is not a label"), "move", "server/one", "--to", "a b")
}

func TestMoveOfSeveral(t *testing.T) {
	c := newCluster(t)
	c.addInstance("canary", `{"watchFilter": "experimental"}`, 0)
	c.add(
		"a BMCSecret shared", bmc("a", "one", "192.0.2.1", "shared"), bmc("a", "two", "192.0.2.2", "shared"),
		"other BMCSecret own", bmc("other", "three", "192.0.2.3", "own"),
	)
	pair, byFilter := c.in("a"), v1alpha1.WatchFilterLabel+"="
	c.expect(1, ContainSubstring("BMCSecret/shared is shared with BMC/two"), "move", "bmc/one", "bmc/three", "--to", "b")
	c.Expect(c.in("b")).To(BeEmpty(), "one refusal stops all")
	for i, form := range [][]string{{"bmc/one", "bmc/two"}, {"bmcs", "one", "two", "one"}, {"-l", byFilter + "b1"}, {"bmc", "-l", byFilter + "b2"}} {
		to := fmt.Sprint("b", i)
		c.expect(0, ContainSubstring("BMC/two moved"), append([]string{"move", "--to", to}, form...)...)
		c.Expect(c.in(to)).To(Equal(pair), "%q", form)
	}

	// Once both BMCs have lost the label, only their marks lead to the rest.
	plan, err := move.NewPlan(c.graph(), move.Request{
		Roots: []objectgraph.ID{{Kind: "BMC", Name: "one"}, {Kind: "BMC", Name: "two"}}, To: move.Destination{Key: v1alpha1.WatchFilterLabel, Value: "c"},
	})
	c.Expect(err).NotTo(HaveOccurred())
	c.Expect(plan.Apply(c.ctx, &failingWriter{c, 4}, func(objectgraph.ID) {})).NotTo(Succeed())
	c.expect(0, HaveSuffix(".\nBMCSecret/shared moved\n"), "move", "-l", byFilter+"b3", "--to", "c")
	c.Expect(c.in("c")).To(Equal(pair))

	for problem, args := range map[string][]string{
		"say what to move":                {},
		"either objects":                  {"bmc/one", "-l", "a=b"},
		"or a selector":                   {"bmc", "-l", ""},
		`"two" must be server/NAME`:       {"bmc/one", "two"},
		"would move everything":           {"-l", " "},
		`--selector="a in"`:               {"-l", "a in"},
		"nothing that can be moved":       {"server", "-l", byFilter + "c"},
		"--force needs --allow-busy":      {"bmc/one", "--force"},
		"--timeout=0s must be above zero": {"bmc/one", "--allow-busy", "--timeout=0"},
	} {
		c.expect(2, ContainSubstring(problem), append([]string{"move", "--to", "d"}, args...)...)
	}
}

func TestAMoveToNobodyWarnsFirst(t *testing.T) {
	c := newCluster(t)
	c.addInstance("canary", `{"watchFilter": "experimental"}`, 0)
	c.add("a BMCSecret login", bmc("a", "node", "192.0.2.1", "login"))
	const nobody = `no running instance owns objects with \S+=experimenta; running: \[\S+=experimental\]`
	c.expect(1, MatchRegexp("refused:\n +"+nobody), "move", "bmc/node", "--to", "experimenta", "--require-owner")
	c.Expect(c.in("a")).To(HaveLen(2))
	c.expect(0, MatchRegexp(`^Warning: `+nobody+`.\nBMC/node moved`), "move", "bmc/node", "--to", "experimenta")
	c.expect(0, HavePrefix("BMC/node moved"), "move", "bmc/node", "--to", "experimental", "--require-owner")
	c.expect(0, HavePrefix("The whole group has"), "move", "bmc/node", "--to", "experimental", "--require-owner")
	c.expect(1, ContainSubstring("BMC/node stays with the instance that has it"), "move", "bmc/node", "--label", "typo", "--to", "b", "--require-owner")

	for i, test := range []struct {
		typed       string
		yes, agrees bool
	}{{"", false, false}, {"\n", false, false}, {"no\n", false, false}, {" Y\r\n", false, true}, {"no\n", true, true}} {
		to, prompt := fmt.Sprint("typo", i), &strings.Builder{}
		m := c.mover(t, to, "bmc/node")
		m.terminal, m.yes, m.stderr = strings.NewReader(test.typed), test.yes, prompt
		c.Expect(m.run(c.ctx, c) == nil).To(Equal(test.agrees), "%+v", test)
		c.Expect(slices.Contains(c.in(to), "BMC/node")).To(Equal(test.agrees), "%+v", test)
		c.Expect(strings.HasSuffix(prompt.String(), "Move 2 objects anyway? [y/N] ")).To(Equal(!test.yes), "%+v", test)
	}
}
