package fanout

import (
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

func asksForRetry(set client.Object) bool {
	operation := v1alpha1.OperationOf(set)
	return operation == v1alpha1.OperationRetryChild || operation == v1alpha1.OperationRetryChildAndSelf
}

func isRetry(operation string) bool {
	return operation == v1alpha1.OperationRetry || operation == v1alpha1.OperationRetryPropagated
}

func (p *pass[S, C, T, Set, Child]) takesRetry(child Child) bool {
	return !p.kind.Targets[p.kind.targetOf(child).kind].NoRetry
}

// wantsRetry reports whether a child is owed a retry that was asked of the set, now or earlier.
func (p *pass[S, C, T, Set, Child]) wantsRetry(child Child) bool {
	state, _ := p.kind.State(child)
	own := v1alpha1.OperationOf(child)
	isFree := own == "" || own == v1alpha1.OperationIgnorePropagated
	return (asksForRetry(p.set) || isQueued(child)) && state == Failed && p.takesRetry(child) && isFree
}

// queuesRetry reports whether a child's retry must wait. A new template is a new attempt by itself.
//
// The child keeps the request, so that one patch turns it into the operation, and no crash can repeat or lose it.
func (p *pass[S, C, T, Set, Child]) queuesRetry(child Child) bool {
	return p.wantsRetry(child) && p.hasTemplate(child) && !isRetry(p.operationFor(child))
}

func isQueued(child client.Object) bool {
	return child.GetAnnotations()[v1alpha1.RetryQueuedAnnotation] == "true"
}

func setQueued(child client.Object, queued bool) {
	if queued {
		child.SetAnnotations(labels.Merge(child.GetAnnotations(), labels.Set{v1alpha1.RetryQueuedAnnotation: "true"}))
	} else {
		delete(child.GetAnnotations(), v1alpha1.RetryQueuedAnnotation)
	}
}
