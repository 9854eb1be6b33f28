package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/audit"
	"github.com/bmclab-dev/bmclab/operator/internal/bmchealth"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

// builder puts a report together, one object at a time.
type builder struct {
	report   *Report
	owners   audit.Owners
	troubles bmchealth.Troubles
	// counts is by the instance's Lease, and unowned by assignment.
	counts  map[string]*Counts
	unowned map[string]*Shard
}

func build(graph *objectgraph.Graph, edited map[types.UID]edits, now time.Time) (*Report, error) {
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		return nil, err
	}
	b := builder{
		report: &Report{Time: now.Truncate(time.Second), Instances: []Instance{}, Unowned: []Shard{}, Unread: graph.Unread},
		owners: audit.OwnersIn(graph), troubles: bmchealth.NewTroubles(),
		counts: map[string]*Counts{}, unowned: map[string]*Shard{},
	}
	for _, instance := range graph.Instances {
		b.counts[instance.Lease] = &Counts{Kinds: map[string]int{}}
	}
	for _, object := range graph.Objects {
		s := subject{Object: object, edits: edited[object.GetUID()], owned: len(b.owners[object]) > 0}
		if !objectgraph.HoldsValues(object.ID.Kind) {
			typed, err := decode(scheme, object)
			if err != nil {
				return nil, fmt.Errorf("reading %s: %w", object.ID, err)
			}
			b.troubles.Add(typed)
			if conditioned, ok := typed.(interface{ ConditionList() *[]metav1.Condition }); ok {
				s.conditions = conditioned.ConditionList()
			}
		}
		b.add(s)
	}
	b.finish(graph)
	return b.report, nil
}

func decode(scheme *runtime.Scheme, object *objectgraph.Object) (runtime.Object, error) {
	typed, err := scheme.New(object.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	// A spec that its Go type cannot hold, such as a duration in days, must not hide the state of a whole cluster.
	fields := map[string]any{"metadata": object.Object["metadata"]}
	if status, ok := object.Object["status"].(map[string]any); ok {
		fields["status"] = map[string]any{"conditions": status["conditions"]}
	}
	if spec, ok := object.Object["spec"].(map[string]any); ok {
		fields["spec"] = map[string]any{"bmcRef": spec["bmcRef"]}
	}
	return typed, runtime.DefaultUnstructuredConverter.FromUnstructured(fields, typed)
}

func (b *builder) add(s subject) {
	notReady := s.notReady()
	b.report.NotReady = append(b.report.NotReady, notReady...)
	b.report.Deleting = append(b.report.Deleting, s.deleting()...)
	b.report.Moving = append(b.report.Moving, s.moving()...)
	b.report.OpenGates = append(b.report.OpenGates, s.openGate()...)

	count := func(counts *Counts) {
		counts.Kinds[s.ID.Kind]++
		counts.NotReady += len(notReady)
	}
	for _, owner := range b.owners[s.Object] {
		count(b.counts[owner.Lease])
	}
	// A Secret that lacks the label is no shard. The object that names it says NotFound.
	if s.owned || s.GroupVersionKind().Group != v1alpha1.Group {
		return
	}
	assignment := audit.Assignment(s.Object)
	shard := b.unowned[assignment]
	if shard == nil {
		shard = &Shard{Assignment: assignment, Example: s.ID.String(), Counts: Counts{Kinds: map[string]int{}}}
		b.unowned[assignment] = shard
	}
	shard.Objects++
	count(&shard.Counts)
}

func (b *builder) finish(graph *objectgraph.Graph) {
	for _, instance := range b.owners.Instances(graph.Instances) {
		b.report.Instances = append(b.report.Instances, Instance{Instance: instance, Counts: *b.counts[instance.Lease]})
	}
	for _, assignment := range slices.Sorted(maps.Keys(b.unowned)) {
		b.report.Unowned = append(b.report.Unowned, *b.unowned[assignment])
	}
	for holder, condition := range b.troubles.Failing {
		b.report.FailingBMCs = append(b.report.FailingBMCs, itemOf(holder, condition))
	}
	for holder, condition := range b.troubles.Slow {
		b.report.SlowBMCs = append(b.report.SlowBMCs, itemOf(holder, condition))
	}
	for _, section := range b.report.sections() {
		if *section.items == nil {
			*section.items = []Item{} // a list in JSON, not null
		}
		slices.SortFunc(*section.items, func(x, y Item) int {
			return cmp.Or(x.Since.Compare(y.Since), strings.Compare(x.Object, y.Object))
		})
	}
}

func itemOf(object string, condition metav1.Condition) Item {
	return Item{Object: object, Reason: condition.Reason, Message: condition.Message, Since: condition.LastTransitionTime.Time}
}
