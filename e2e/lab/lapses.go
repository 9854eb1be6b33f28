package lab

import (
	"fmt"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// lapses are the writes that the lab's own services failed to make. An operator may wait
// for one of them in vain, so they are reported as gaps. It is safe for concurrent use.
type lapses struct {
	mu       sync.Mutex // guards messages
	messages []string
}

// check records the error of a write. One that met a changed or deleted object is no lapse,
// since the service is about to see that change. Nor is a refusal, which a scenario's own policy may intend.
func (l *lapses) check(attempt string, object *unstructured.Unstructured, err error) {
	if err == nil || apierrors.IsConflict(err) || apierrors.IsNotFound(err) || apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.messages = append(l.messages, fmt.Sprintf("the lab could not %s %s %s: %s", attempt, object.GetKind(), object.GetName(), err))
}

func (l *lapses) list() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.messages)
}
