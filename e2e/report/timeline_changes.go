package report

import (
	"fmt"
	"path"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
)

// objectFacts are what a page needs of an object's version to find the stragglers of a step.
type objectFacts struct {
	// owner is the controlling object, as Kind/name.
	owner string
	// notReady means that its Ready condition is not true, for the reason in message.
	notReady bool
	message  string
}

func changeEvents(h *history.History) []Event {
	type version struct {
		summary string
		fields  fields
	}
	var events []Event
	bmcOf, latest := check.BMCsOfObjects(h), map[types.UID]version{}
	for _, change := range h.Changes {
		object := change.Object
		target := path.Join(object.GetKind(), object.GetNamespace(), object.GetName())
		now := version{summaryOf(object), fieldsOf(object)}
		previous, seen := latest[object.GetUID()]
		latest[object.GetUID()] = now
		event := Event{
			Time: change.When.Until, Kind: APIWrite, Sender: change.By, Op: "change", Target: target, BMC: bmcOf[target],
			Detail: now.summary, Body: now.fields.changesSince(previous.fields), object: factsOf(object),
		}
		switch {
		case change.Deleted:
			event.Op, event.Detail, event.Body, event.object = "delete", "", "", objectFacts{}
		case !seen && change.When.From.IsZero():
			event.Op, event.Body, event.routine = "existed", "", true
		case !seen:
			event.Op = "create"
		default:
			event.routine = (change.By != "" || object.GetKind() == "Lease") && previous.summary == now.summary
		}
		events = append(events, event)
	}
	return events
}

func factsOf(object *unstructured.Unstructured) (facts objectFacts) {
	if owner := metav1.GetControllerOf(object); owner != nil {
		facts.owner = path.Join(owner.Kind, owner.Name)
	}
	if ready := check.FindCondition(object, "Ready"); ready != nil {
		facts.notReady, facts.message = ready.Status != "True", ready.Message
	}
	return facts
}

// summaryOf gives what `kubectl get` would show of an object's status.
func summaryOf(object *unstructured.Unstructured) string {
	var parts []string
	for _, field := range []string{"state", "phase", "powerState"} {
		if value, _, _ := unstructured.NestedString(object.Object, "status", field); value != "" {
			parts = append(parts, field+" "+value)
		}
	}
	if ready := check.FindCondition(object, "Ready"); ready != nil {
		parts = append(parts, fmt.Sprintf("Ready %s (%s)", ready.Status, ready.Reason))
	}
	return strings.Join(parts, ", ")
}
