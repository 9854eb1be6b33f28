package fanout

import (
	"context"
	"crypto/sha256"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// updateChild keeps the child of a target that is not found, which may only be out of scope. It leaves cached as it is.
func (p *pass[S, C, T, Set, Child]) updateChild(ctx context.Context, cached Child) error {
	state, _ := p.kind.State(cached)
	changeable := state != InProgress && !isFrozen(p.set) && cached.GetDeletionTimestamp() == nil
	if changeable && p.targets.unwanted[p.kind.targetOf(cached)] {
		return p.client.Delete(ctx, cached.DeepCopyObject().(Child))
	}
	needsTemplate := changeable && !p.hasTemplate(cached) && !p.held[cached.GetName()]
	queued := p.queuesRetry(cached)
	if !needsTemplate && p.operationFor(cached) == v1alpha1.OperationOf(cached) && queued == isQueued(cached) {
		return nil
	}
	child := cached.DeepCopyObject().(Child)
	return p.client.Patch(ctx, child, func() {
		if needsTemplate {
			p.giveTemplate(child)
		}
		p.giveOperation(child)
		setQueued(child, queued)
	})
}

func (p *pass[S, C, T, Set, Child]) createChild(ctx context.Context, key targetKey) error {
	if p.held[p.childName(key)] {
		return nil
	}
	target := p.targets.wanted[key]
	// The child of a target that is being moved may be on the other side already, or still.
	if isFrozen(p.set) || v1alpha1.IsMoving(target) {
		return nil
	}
	if err := p.client.Confirm(ctx, target); err != nil {
		return err
	}
	child := Child(new(C))
	child.SetName(p.childName(key))
	return p.client.EnsureChild(ctx, p.set, child, func() {
		if child.GetUID() == "" {
			p.kind.Targets[key.kind].SetRef(child, v1alpha1.Reference{Name: key.name})
			p.giveTemplate(child)
			p.giveOperation(child)
		}
	})
}

// childName ends a name that is too long with a hash, so that a second attempt picks the same one.
func (p *pass[S, C, T, Set, Child]) childName(key targetKey) string {
	name := p.set.GetName() + "-" + p.kind.Targets[key.kind].NamePrefix + key.name
	if len(name) <= validation.DNS1123SubdomainMaxLength {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s%x", name[:validation.DNS1123SubdomainMaxLength-10], sum[:5])
}

func (p *pass[S, C, T, Set, Child]) hasTemplate(child Child) bool {
	return equality.Semantic.DeepEqual(p.kind.Templates(p.set, child))
}

func (p *pass[S, C, T, Set, Child]) giveTemplate(child Child) {
	wanted, _ := p.kind.Templates(p.set.DeepCopyObject().(Set), child)
	p.kind.SetTemplate(child, wanted)
}

// operationFor returns the operation that a child should have. One that the user gave it is never replaced.
func (p *pass[S, C, T, Set, Child]) operationFor(child Child) string {
	switch own := v1alpha1.OperationOf(child); {
	case own != "" && own != v1alpha1.OperationIgnorePropagated:
		return own
	case isFrozen(p.set), v1alpha1.OperationOf(p.set) == v1alpha1.OperationIgnoreChild:
		return v1alpha1.OperationIgnorePropagated
	case p.wantsRetry(child) && !p.held[child.GetName()]:
		return v1alpha1.OperationRetryPropagated
	}
	return ""
}

func (p *pass[S, C, T, Set, Child]) giveOperation(child Child) {
	switch operation := p.operationFor(child); operation {
	case v1alpha1.OperationOf(child):
	case "":
		delete(child.GetAnnotations(), v1alpha1.OperationAnnotation)
	default:
		child.SetAnnotations(labels.Merge(child.GetAnnotations(), labels.Set{v1alpha1.OperationAnnotation: operation}))
	}
}

// isFrozen reports whether a set is to change nothing but its children's operation.
func isFrozen(set client.Object) bool {
	return v1alpha1.OperationOf(set) == v1alpha1.OperationIgnoreChildAndSelf
}
