package lab

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/bmclab-dev/bmclab/e2e/history"
)

// failingWith is an API server that answers each deletion and each patch of a status with err.
func failingWith(err error) client.Client {
	return interceptor.NewClient(nil, interceptor.Funcs{
		Delete: func(context.Context, client.WithWatch, client.Object, ...client.DeleteOption) error { return err },
		SubResourcePatch: func(context.Context, client.Client, string, client.Object, client.Patch, ...client.SubResourcePatchOption) error {
			return err
		},
	})
}

func TestAWriteThatTheLabFailsToMakeIsReported(t *testing.T) {
	owner, orphan := &unstructured.Unstructured{}, &unstructured.Unstructured{}
	owner.SetUID("owner")
	orphan.SetKind("ServerBootConfiguration")
	orphan.SetName("node")
	orphan.SetOwnerReferences([]metav1.OwnerReference{{UID: owner.GetUID()}})

	for name, c := range map[string]struct {
		answer error
		want   []string
	}{
		"a success":        {},
		"a changed object": {answer: apierrors.NewConflict(schema.GroupResource{}, "node", nil)},
		"a deleted object": {answer: apierrors.NewNotFound(schema.GroupResource{}, "node")},
		"a policy":         {answer: apierrors.NewForbidden(schema.GroupResource{}, "node", nil)},
		"a failure": {apierrors.NewServiceUnavailable("overloaded"), []string{
			"the lab could not prepare the boot of ServerBootConfiguration node: overloaded",
			"the lab could not collect the orphaned ServerBootConfiguration node: overloaded",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			api, failed := failingWith(c.answer), &lapses{}
			var writes errgroup.Group
			newBootService().observe(t.Context(), api, &writes, failed, history.Change{Object: orphan})
			_ = writes.Wait() // the lapses have the errors
			collector := newGarbageCollector(api, failed)
			collector.observe(t.Context(), history.Change{Object: orphan})
			collector.observe(t.Context(), history.Change{Object: owner, Deleted: true})
			NewWithT(t).Expect(failed.list()).To(Equal(c.want))
		})
	}
}
