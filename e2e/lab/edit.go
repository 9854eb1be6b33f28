package lab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/yamljson"
)

const fieldOwner = client.FieldOwner("bmclab-scenario")

// isRefusal tells an answer of the API server from a failure to get one.
func isRefusal(err error) bool {
	var status apierrors.APIStatus
	return errors.As(err, &status) || errors.As(err, new(moveRefusal)) || meta.IsNoMatchError(err)
}

func (l *Lab) expectSuccess(ctx context.Context, edit *scenario.Edit) error {
	err := l.edit(ctx, edit)
	if refusal, ok := errors.AsType[moveRefusal](err); ok {
		return stepErrorf("%s", refusal)
	}
	if isRefusal(err) {
		return stepErrorf("the API server refused: %s", err)
	}
	return err
}

func (l *Lab) expectRefusal(ctx context.Context, refused *scenario.Refused) error {
	err := l.edit(ctx, &refused.Edit)
	switch {
	case err == nil:
		return stepErrorf("the API server accepted it")
	case !isRefusal(err):
		return err
	case !strings.Contains(err.Error(), refused.Message):
		return stepErrorf("the refusal does not contain %q: %s", refused.Message, err)
	}
	return nil
}

func (l *Lab) edit(ctx context.Context, edit *scenario.Edit) error {
	switch {
	case edit.Patch != nil:
		return l.eachTarget(ctx, []scenario.ObjectRef{edit.Patch.Object}, edit.Patch.Selection, func(object *unstructured.Unstructured) error {
			return l.merge(ctx, object, scenario.Expand(edit.Patch.Merge, l.BMCs))
		})
	case edit.Label != nil:
		return l.setKeys(ctx, "labels", edit.Label)
	case edit.Annotate != nil:
		return l.setKeys(ctx, "annotations", edit.Annotate)
	case edit.Move != nil:
		return l.move(ctx, edit.Move)
	case edit.Delete != nil:
		return l.eachTarget(ctx, edit.Delete.Objects, edit.Delete.Selection, func(object *unstructured.Unstructured) error {
			return l.api.Delete(ctx, object)
		})
	default:
		return each(edit.Apply, func(object unstructured.Unstructured) error { return l.apply(ctx, object) })
	}
}

func each[T any](items []T, do func(T) error) error {
	for _, item := range items {
		if err := do(item); err != nil {
			return err
		}
	}
	return nil
}

// eachTarget acts on the objects that an edit names or selects. One that goes after it was selected is passed over.
func (l *Lab) eachTarget(ctx context.Context, refs []scenario.ObjectRef, selection scenario.Selection, do func(*unstructured.Unstructured) error) error {
	if selection.Kind == nil {
		return each(refs, func(ref scenario.ObjectRef) error { return do(stub(ref)) })
	}
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(selection.Kind.GroupVersionKind())
	if err := l.api.List(ctx, list, &client.ListOptions{Raw: &metav1.ListOptions{LabelSelector: selection.Selector}}); err != nil {
		return err
	}
	done := 0
	for _, item := range list.Items {
		ref := scenario.ObjectRef{Kind: *selection.Kind, Namespace: item.Namespace, Name: item.Name}
		if err := do(stub(ref)); err == nil {
			done++
		} else if !apierrors.IsNotFound(err) || !apierrors.IsNotFound(l.api.Get(ctx, client.ObjectKeyFromObject(&item), stub(ref))) {
			return fmt.Errorf("%s: %w", ref, err)
		}
	}
	if done == 0 {
		return stepErrorf("no %s is selected", selection.Kind.Name)
	}
	return nil
}

func stub(ref scenario.ObjectRef) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(ref.Kind.GroupVersionKind())
	object.SetNamespace(ref.Namespace)
	object.SetName(ref.Name)
	return object
}

// apply works as kubectl apply --server-side --force-conflicts does, and then stores any status too.
func (l *Lab) apply(ctx context.Context, written unstructured.Unstructured) error {
	object := &unstructured.Unstructured{Object: scenario.Expand(written.Object, l.BMCs)}
	namespaced, err := l.api.IsObjectNamespaced(object)
	if err != nil {
		return err
	}
	if namespaced {
		object.SetNamespace(cmp.Or(object.GetNamespace(), metav1.NamespaceDefault))
	}
	status, _ := object.Object["status"].(map[string]any)
	delete(object.Object, "status")
	if err := l.api.Patch(ctx, object, applyPatch{}, fieldOwner, client.ForceOwnership); err != nil {
		return fmt.Errorf("%s/%s: %w", written.GetKind(), written.GetName(), err)
	}
	if len(status) == 0 {
		return nil
	}
	return l.merge(ctx, object, map[string]any{"status": status})
}

// merge sends a status to its own subresource, where the API server would otherwise drop it in silence.
func (l *Lab) merge(ctx context.Context, object *unstructured.Unstructured, patch map[string]any) error {
	rest := maps.Clone(patch)
	delete(rest, "status")
	if len(rest) > 0 {
		if err := l.api.Patch(ctx, object, mergePatch(rest), fieldOwner); err != nil {
			return err
		}
	}
	if status, ok := patch["status"]; ok {
		return l.api.Status().Patch(ctx, object, mergePatch{"status": status}, fieldOwner)
	}
	return nil
}

func (l *Lab) setKeys(ctx context.Context, field string, set *scenario.SetKeys) error {
	values := map[string]any{}
	for key, value := range set.Set {
		values[key] = nil
		if value != nil {
			values[key] = scenario.ExpandText(*value, l.BMCs)
		}
	}
	return l.eachTarget(ctx, set.Objects, set.Selection, func(object *unstructured.Unstructured) error {
		return l.merge(ctx, object, map[string]any{"metadata": map[string]any{field: values}})
	})
}

// mergePatch is a JSON merge patch.
type mergePatch map[string]any

func (mergePatch) Type() types.PatchType { return types.MergePatchType }

func (p mergePatch) Data(client.Object) ([]byte, error) { return json.Marshal(map[string]any(p)) }

// applyPatch is a server-side apply of the whole object. The client's own sends JSON as it is, and the API server reads it as YAML.
type applyPatch struct{}

func (applyPatch) Type() types.PatchType { return types.ApplyPatchType }

func (applyPatch) Data(object client.Object) ([]byte, error) {
	text, err := json.Marshal(object)
	return yamljson.Escape(text), err
}
