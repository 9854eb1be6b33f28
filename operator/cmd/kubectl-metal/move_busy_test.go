package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// owner stands in for an instance: it acknowledges a request when the plugin next looks at the object.
type owner struct {
	client.Client
	// before is called before each acknowledgement, and may keep it from happening.
	before func(id string) error
	// refuse is the kind that no patch may move.
	refuse string
	// events has the acknowledgements and the moves, in their order.
	events []string
}

func idOf(object client.Object) string {
	return object.GetObjectKind().GroupVersionKind().Kind + "/" + object.GetName()
}

func (o *owner) Get(ctx context.Context, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	if err := o.Client.Get(ctx, key, object); err != nil || !v1alpha1.IsDraining(object) || v1alpha1.IsDrained(object) {
		return err
	}
	if o.before != nil {
		if err := o.before(idOf(object)); err != nil {
			return err
		}
	}
	o.events = append(o.events, "drained "+idOf(object))
	answer := fmt.Sprintf(`{"metadata": {"annotations": {%q: %q}}}`, v1alpha1.DrainedAnnotation, object.GetAnnotations()[v1alpha1.DrainAnnotation])
	return o.Client.Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(answer)))
}

func (o *owner) Patch(ctx context.Context, object client.Object, patch client.Patch, options ...client.PatchOption) error {
	if object.GetLabels()[v1alpha1.WatchFilterLabel] == "b" {
		if object.GetObjectKind().GroupVersionKind().Kind == o.refuse {
			return errors.New("denied by a policy")
		}
		if event := "moved " + idOf(object); len(options) == 0 && !slices.Contains(o.events, event) {
			o.events = append(o.events, event)
		}
	}
	return o.Client.Patch(ctx, object, patch, options...)
}

// held returns the objects that have any annotation of a move.
func (c cluster) held() (ids []string) {
	for _, object := range c.graph().Objects {
		if len(object.GetAnnotations()) > 0 {
			ids = append(ids, object.ID.String())
		}
	}
	return ids
}

func TestBusyMove(t *testing.T) {
	c := newCluster(t)
	c.addInstance("old", `{"watchFilter": "a", "host": "pod-0"}`, 0)
	c.add(
		"a BMCSecret login", bmc("a", "node", "192.0.2.1", "login"),
		"a Server one spec: {systemUUID: a, bmcRef: {name: node}, serverClaimRef: {namespace: default, name: web}}, status: {state: Reserved}",
		"a ServerClaim web spec: {image: os, power: x, serverRef: {name: one}}, status: {phase: Bound}",
	)
	group := c.in("a")
	run := func(ctx context.Context, o *owner) error {
		m := c.mover(t, "b", "server/one")
		m.request.AllowBusy = true
		return m.run(ctx, o)
	}
	expectUntouched := func(why string) {
		c.ExpectWithOffset(1, c.in("a")).To(Equal(group), why)
		c.ExpectWithOffset(1, c.held()).To(BeEmpty(), why)
	}

	c.expect(1, MatchRegexp(`\[\S+=a\] on pod-0 did not acknowledge BMC/node within 1ms.*\n.*add --force`), "move", "server/one", "--to", "b", "--allow-busy", "--timeout=1ms")
	expectUntouched("after a timeout")

	interrupted, interrupt := context.WithCancel(c.ctx)
	c.Expect(run(interrupted, &owner{Client: c, before: func(id string) error {
		if id == "Server/one" {
			interrupt()
		}
		return interrupted.Err()
	}})).To(MatchError("interrupted\nnothing has moved"))
	expectUntouched("after an interrupt")

	c.Expect(run(c.ctx, &owner{Client: c, refuse: "BMCSecret"})).To(MatchError(ContainSubstring("BMCSecret/login: denied by a policy")))
	expectUntouched("after a policy has refused the last object")

	// The claim's last pass makes a child, after the plugin has read the group.
	late := &owner{Client: c, before: func(id string) error {
		if id == "ServerClaim/web" {
			c.add("a ServerBootConfiguration web spec: {serverRef: {name: one}}")
		}
		return nil
	}}
	c.Expect(run(c.ctx, late)).To(Succeed())
	c.Expect(late.events[:4]).To(Equal([]string{"drained BMC/node", "drained ServerClaim/web", "drained Server/one", "drained ServerBootConfiguration/web"}))
	c.Expect(late.events[4:]).To(And(HaveLen(5), HaveEach(HavePrefix("moved "))))
	c.Expect(c.in("b")).To(HaveLen(5))
	c.Expect(c.held()).To(BeEmpty())

	c.expect(0, ContainSubstring("no running instance owns BMC/node; going on without it"),
		"move", "server/one", "--to", "a", "--allow-busy", "--timeout=1h", "--force")
	c.Expect(c.in("a")).To(HaveLen(5))
	c.Expect(c.held()).To(BeEmpty())
}

func TestABusyMoveWaitsForARestartOfTheBMC(t *testing.T) {
	c := newCluster(t)
	restarting := `, status: {state: %s, conditions: [{type: Reset, status: "True", reason: UserRequested, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}]}`
	c.add(
		"a BMCSecret one", bmc("a", "one", "192.0.2.1", "one")+fmt.Sprintf(restarting, "Pending"),
		"a BMCSecret dead", bmc("a", "dead", "192.0.2.2", "dead")+fmt.Sprintf(restarting, "Error"),
	)
	c.expect(1, ContainSubstring("BMC/one is not done after 1ms: it is restarting"), "move", "bmc/one", "--to", "b", "--allow-busy", "--timeout=1ms")
	m := c.mover(t, "b", "bmc/dead")
	m.request.AllowBusy = true
	c.Expect(m.run(c.ctx, &owner{Client: c})).To(Succeed())
	c.Expect(c.in("b")).To(ConsistOf("BMC/dead", "BMCSecret/dead"))
}
