package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

// subject is one object under review. Each method for a section of the report returns its item there, or none.
type subject struct {
	*objectgraph.Object
	// conditions is nil for a kind that has none.
	conditions *[]metav1.Condition
	edits      edits
	owned      bool
}

func (s subject) ready() *metav1.Condition {
	if s.conditions == nil {
		return nil
	}
	return meta.FindStatusCondition(*s.conditions, v1alpha1.ConditionReady)
}

// neglect says why no instance works on the object, or nothing if one does.
func (s subject) neglect() string {
	if !s.owned {
		return "no running instance owns it"
	}
	if suspension := access.Suspension(&s.Unstructured); suspension != nil {
		return suspension.Error()
	}
	return ""
}

// notReady leaves an object that is being deleted to [subject.deleting].
func (s subject) notReady() []Item {
	item := Item{Object: s.ID.String()}
	switch ready := s.ready(); {
	case s.conditions == nil || s.GetDeletionTimestamp() != nil:
		return nil
	case ready == nil:
		item.Reason, item.Since = NoStatus, s.GetCreationTimestamp().Time
		item.Message = cmp.Or(s.neglect(), "its owner has not reported on it yet")
	case ready.Status != metav1.ConditionTrue:
		item = itemOf(item.Object, *ready)
		item.Message = join(s.neglect(), item.Message)
	case ready.ObservedGeneration < s.GetGeneration():
		behind := fmt.Sprintf("Ready is for generation %d, and the spec is at %d", ready.ObservedGeneration, s.GetGeneration())
		item = s.edited(Outdated, s.edits.spec, s.neglect(), behind)
	default:
		return nil
	}
	return []Item{item}
}

func (s subject) deleting() []Item {
	deleted := s.GetDeletionTimestamp()
	if deleted == nil || len(s.GetFinalizers()) == 0 {
		return nil
	}
	var waiting string
	if ready := s.ready(); ready != nil && ready.Status != metav1.ConditionTrue {
		waiting = ready.Reason + ": " + ready.Message
	}
	message := join(strings.Join(s.GetFinalizers(), ", "), s.neglect(), waiting)
	return []Item{{Object: s.ID.String(), Reason: Finalizers, Message: message, Since: deleted.Time}}
}

func (s subject) moving() []Item {
	if !access.IsHeldByMove(s) {
		return nil
	}
	var to string
	if mark := s.GetAnnotations()[v1alpha1.MovingAnnotation]; mark != "" {
		to = "it goes to " + mark
	}
	return []Item{s.edited(Moving, s.edits.moving, to, "if no kubectl metal move is running, run it again")}
}

func (s subject) openGate() []Item {
	if s.ID.Kind != "UnmanagedServer" || s.GetAnnotations()[v1alpha1.MaintenanceReadyAnnotation] != "true" {
		return nil
	}
	links := slices.Clone(s.In)
	for _, link := range s.Out {
		if link.To.ID.Kind == "BMC" {
			links = append(links, link.To.In...)
		}
	}
	var users []string
	for _, kind := range []string{"BMCVersion", "BIOSVersion", "BIOSSettings"} {
		for _, link := range links {
			if link.From.ID.Kind == kind {
				users = append(users, link.From.ID.String())
			}
		}
	}
	purpose := "no BIOSSettings or firmware names the host, so nothing will close it"
	if len(users) > 0 {
		purpose = "it waits for " + strings.Join(users, ", ")
	}
	return []Item{s.edited(GateOpen, s.edits.gate, s.neglect(), purpose)}
}

// edited is an item whose time is one of [edits].
func (s subject) edited(reason string, since time.Time, message ...string) Item {
	return Item{Object: s.ID.String(), Reason: reason, Message: join(message...), Since: since, OrEarlier: !since.IsZero()}
}

func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}
