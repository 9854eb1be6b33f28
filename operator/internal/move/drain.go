package move

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

// holdsAddress reports whether an instance may have a connection to a BMC on an object's behalf.
func holdsAddress(object *objectgraph.Object) bool {
	return IsRoot(object) && object.Text("spec", "bmcRef", "name") == ""
}

func requestOf(object *objectgraph.Object) string {
	return object.GetAnnotations()[v1alpha1.DrainAnnotation]
}

// drain takes the next step towards a group that no instance works on, and reports whether the plan shows one.
//
// The objects that hold an address go first. Their owner finishes what it is doing at
// the BMC, and can still record that in the others, which a request on those would prevent.
func (m *Mover) drain(ctx context.Context) (bool, error) {
	pending := m.plan.Pending()
	if i := slices.IndexFunc(pending, func(o *objectgraph.Object) bool { return whyNotYet(o) != "" }); i >= 0 && !m.begun && !m.forced {
		return false, m.letFinish(ctx, pending[i])
	}
	stage := slices.DeleteFunc(pending, func(object *objectgraph.Object) bool {
		return objectgraph.HoldsValues(object.ID.Kind) || v1alpha1.IsDrained(object) && m.drained[object.ID] == requestOf(object)
	})
	if len(stage) == 0 {
		return true, nil
	}
	if slices.ContainsFunc(stage, holdsAddress) {
		stage = slices.DeleteFunc(stage, func(object *objectgraph.Object) bool { return !holdsAddress(object) })
		if err := m.announce(stage); err != nil {
			return false, err
		}
	}
	for _, object := range stage {
		if !v1alpha1.IsDraining(object) {
			if err := m.annotate(ctx, object, v1alpha1.DrainAnnotation, rand.Text()); err != nil {
				return false, err
			}
		}
	}
	return false, m.awaitAnswers(ctx, stage)
}

// announce says what is waited for. An owner that is not running may only be restarting, but is not waited for with Force.
func (m *Mover) announce(holders []*objectgraph.Object) error {
	ownerless := slices.DeleteFunc(slices.Clone(holders), func(o *objectgraph.Object) bool { return len(m.plan.graph.Owners(o)) > 0 })
	switch {
	case m.forced:
	case len(ownerless) == 0:
		m.Say(fmt.Sprintf("Waiting up to %s for the owner of %s to finish its requests and log out", m.Timeout, some(holders)))
	case len(ownerless) == len(holders) && m.Force:
		return m.timedOut("no running instance owns "+some(ownerless), "")
	default:
		m.Say(fmt.Sprintf("No running instance owns %s. Waiting up to %s for one to start; if none will, use --force", some(ownerless), m.Timeout))
	}
	return nil
}

func (m *Mover) awaitAnswers(ctx context.Context, stage []*objectgraph.Object) error {
	silent, err := m.await(ctx, stage, func(object *objectgraph.Object) bool {
		return v1alpha1.IsDrained(object) || !v1alpha1.IsDraining(object)
	})
	if err != nil {
		return err
	}
	if len(silent) > 0 {
		owner, why := "the owner", "it is not running"
		if owners := m.plan.graph.Owners(silent[0]); len(owners) > 0 {
			owner = fmt.Sprintf("the instance [%s] on %s", owners[0].Scope, owners[0].Host)
			why = "it may be down, held up by a BMC, or of a version that cannot drain"
		}
		if err := m.timedOut(fmt.Sprintf("%s did not acknowledge %s within %s", owner, some(silent), m.Timeout), why); err != nil {
			return err
		}
	}
	for _, object := range silent {
		if err := m.annotate(ctx, object, v1alpha1.DrainedAnnotation, requestOf(object)); err != nil {
			return err
		}
	}
	for _, object := range stage {
		m.drained[object.ID] = requestOf(object)
	}
	return nil
}

// letFinish gives the group back to its owner, until that has finished what only it can.
func (m *Mover) letFinish(ctx context.Context, object *objectgraph.Object) error {
	why := whyNotYet(object)
	if err := m.withdraw(ctx, m.plan.inOrderOfRelease()); err != nil {
		return err
	}
	m.Say(fmt.Sprintf("Waiting up to %s for %s: %s", m.Timeout, object.ID, why))
	late, err := m.await(ctx, []*objectgraph.Object{object}, func(now *objectgraph.Object) bool { return whyNotYet(now) == "" })
	if err != nil || len(late) == 0 {
		return err
	}
	return m.timedOut(fmt.Sprintf("%s is not done after %s", object.ID, m.Timeout), why)
}

// timedOut returns a [Refusal], unless the move is to be forced.
func (m *Mover) timedOut(problem, why string) error {
	if !m.Force {
		return Refusal{
			problem + ": " + why,
			"try again, or give a longer --timeout; if the owner is down for good, make sure that it stays down, and add --force",
		}
	}
	if !m.forced {
		m.Say("Warning: " + problem + "; going on without it")
	}
	m.forced = true
	return nil
}

// await reads the objects again until a test is true of each, and returns those of which it is not when the time is up.
func (m *Mover) await(ctx context.Context, objects []*objectgraph.Object, test func(*objectgraph.Object) bool) ([]*objectgraph.Object, error) {
	var late []*objectgraph.Object
	deadline := time.Now().Add(m.Timeout)
	for _, object := range objects {
		for {
			now := unstructured.Unstructured{}
			now.SetGroupVersionKind(object.GroupVersionKind())
			if err := m.Client.Get(ctx, client.ObjectKeyFromObject(object), &now); err != nil {
				return nil, fmt.Errorf("%s: %w", object.ID, err)
			}
			if object.Unstructured = now; test(object) {
				break
			}
			if m.forced || time.Now().After(deadline) {
				late = append(late, object)
				break
			}
			if err := pause(ctx); err != nil {
				return nil, err
			}
		}
	}
	return late, nil
}

// annotate names no version: a busy object may change all the time, and its owner's answer is what counts.
func (m *Mover) annotate(ctx context.Context, object *objectgraph.Object, key, value string) error {
	return patch(ctx, m.Client, object, anyVersion, func(o *objectgraph.Object) { setKey(o, "annotations", key, value) })
}

// withdraw takes back the requests to drain some objects.
func (m *Mover) withdraw(ctx context.Context, objects []*objectgraph.Object) error {
	for _, object := range objects {
		if !v1alpha1.IsDraining(object) {
			continue
		}
		// An answer may have come since the object was read, so the patch must remove one in any case.
		answered := copyOf(object)
		setKey(answered, "annotations", v1alpha1.DrainedAnnotation, requestOf(object))
		if err := patch(ctx, m.Client, answered, anyVersion, release); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}

// some names the first of some objects, and counts the rest.
func some(objects []*objectgraph.Object) string {
	if len(objects) == 1 {
		return objects[0].ID.String()
	}
	return fmt.Sprintf("%s and %d more", objects[0].ID, len(objects)-1)
}
