package scenario

import (
	"fmt"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/validation"
)

func (l *linter) lintScope(instance *Instance) {
	for _, problem := range validation.IsValidLabelValue(instance.WatchFilter) {
		l.file.Problemf(instance.LineOf("watchFilter"), "watchFilter: %s", problem)
	}
	if instance.LabelSelector != "" {
		var err error
		if instance.Selector, err = labels.Parse(instance.LabelSelector); err != nil {
			l.file.Problemf(instance.LineOf("labelSelector"), "labelSelector: %s", err)
			return
		}
		if instance.Has("watchFilter") {
			l.file.Problemf(instance.LineOf("labelSelector"), "labelSelector replaces watchFilter; give only one of them")
		}
	}
	if instance.Expression != "" {
		instance.Program = l.compile("expression", instance.Expression, instance.LineOf("expression"), scopedShape)
	}
	for _, entry := range l.scenario.Fleet {
		if entry.Owner == instance.Name {
			l.checkEnrolledInScope(instance, entry)
		}
	}
}

// scopedShape is what the expression of a scope sees.
var scopedShape = &shape{form: formMap, fields: map[string]*shape{
	"kind": textShape, "spec": nil,
	"metadata": {form: formMap, fields: map[string]*shape{"name": textShape, "namespace": textShape, "labels": nil, "annotations": nil}},
}}

var enrolledKinds = map[Enrolment][]string{
	EnrollBMC: {"BMCSecret", "BMC"}, EnrollEndpoint: {"Endpoint"}, EnrollUnmanaged: {"BMCSecret", "BMC", "UnmanagedServer"},
}

// checkEnrolledInScope knows no spec, so it leaves out an expression that may need one.
func (l *linter) checkEnrolledInScope(owner *Instance, entry FleetEntry) {
	if strings.Contains(owner.Expression, "spec") {
		withoutExpression := *owner
		withoutExpression.Program, owner = nil, &withoutExpression
	}
	for i, name := range entry.BMCNames() {
		object := Scoped{Name: name}
		object.Labels, object.Annotations = owner.Marks(entry.Member(i))
		for _, object.Kind = range enrolledKinds[entry.Enroll] {
			if !owner.Owns(object) {
				l.file.Problemf(entry.Line, "%s/%s would be outside the scope of its owner %s; give the entry labels that put it there", object.Kind, name, owner.Name)
				return
			}
		}
		if maps.Equal(entry.Labels, entry.Member(i).Labels) {
			return // the others have the same labels
		}
	}
}

func (l *linter) lintMove(move *Move) {
	if !l.require(move.Position, "move", "object", "to") || !l.resolveObject(move.LineOf("object"), &move.Object) ||
		!l.checkChoice(move.LineOf("to"), "instance", move.To, l.instanceNames()...) {
		return
	}
	l.checkChoice(move.LineOf("object"), "kind to move", move.Object.Kind.Name, "BMC", "Endpoint", "Server", "UnmanagedServer")
	switch to := l.scenario.Instance(move.To); {
	case to.ScopeAnnotation != nil:
		move.Flags = []string{"--annotation", "--to=" + *to.ScopeAnnotation}
	case to.Selector != nil:
		terms, _ := to.Selector.Requirements()
		if len(terms) != 1 || terms[0].Operator() != selection.Equals && terms[0].Operator() != selection.DoubleEquals {
			l.file.Problemf(move.LineOf("to"), "the labelSelector of %s is not key=value, so no one label leads there; use a label step", to.Name)
			return
		}
		move.Flags = []string{"--label=" + terms[0].Key(), "--to=" + terms[0].ValuesUnsorted()[0]}
	default:
		move.Flags = []string{"--to=" + to.WatchFilter}
	}
	l.lintBusyMove(move)
}

func (l *linter) lintBusyMove(move *Move) {
	if !move.AllowBusy {
		for _, key := range []string{"within", "force"} {
			if move.Has(key) {
				l.file.Problemf(move.LineOf(key), "%s needs allowBusy: true, since no other move waits for an owner", key)
			}
		}
		return
	}
	if !move.Has("within") {
		move.Within = l.scenario.defaultWithin()
	} else if move.Within <= 0 && !move.Misfit("within") {
		l.file.Problemf(move.LineOf("within"), "within must be above zero")
	}
	move.Flags = append(move.Flags, "--allow-busy", "--timeout="+move.Within.String(), fmt.Sprintf("--force=%t", move.Force))
}
