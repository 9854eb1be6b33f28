package status

import (
	"context"
	"encoding/json"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

// Read reports on a cluster. It only lists, and reads no secret's values.
func Read(ctx context.Context, cluster client.Reader) (*Report, error) {
	reader := &editReader{Reader: cluster, edits: map[types.UID]edits{}}
	graph, err := objectgraph.Read(ctx, reader)
	if err != nil {
		return nil, err
	}
	graph.Unread = append(graph.Unread, reader.unread...)
	return build(graph, reader.edits, time.Now())
}

// edits has the times by which parts of an object were as they are now, or zero where that is not known.
// Kubernetes keeps only the time of each writer's last change to any of its fields, so the true time may be earlier.
type edits struct{ spec, gate, moving time.Time }

// editReader takes the times of edits from the managed fields of what is listed, since the object graph drops those.
// It also does without BMCSecrets, which someone on call may have no right to list.
type editReader struct {
	client.Reader
	edits  map[types.UID]edits
	unread []string
}

func (r *editReader) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	kind := list.GetObjectKind().GroupVersionKind()
	err := r.Reader.List(ctx, list, options...)
	if apierrors.IsForbidden(err) && kind.Kind == "BMCSecretList" {
		r.unread = append(r.unread, "BMCSecret")
		return nil
	}
	if err != nil || kind.Group != v1alpha1.Group {
		return err
	}
	return meta.EachListItem(list, func(item runtime.Object) error {
		object, err := meta.Accessor(item)
		if err == nil {
			r.edits[object.GetUID()] = editsOf(object)
		}
		return err
	})
}

// ownedFields is the part of a managed fields entry that is of interest.
type ownedFields struct {
	Spec     *struct{} `json:"f:spec"`
	Metadata struct {
		Annotations map[string]struct{} `json:"f:annotations"`
	} `json:"f:metadata"`
}

func editsOf(object metav1.Object) (found edits) {
	for _, entry := range object.GetManagedFields() {
		var owned ownedFields
		if entry.Time == nil || entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) != nil {
			continue
		}
		_, gate := owned.Metadata.Annotations["f:"+v1alpha1.MaintenanceReadyAnnotation]
		_, moving := owned.Metadata.Annotations["f:"+v1alpha1.MovingAnnotation]
		_, draining := owned.Metadata.Annotations["f:"+v1alpha1.DrainAnnotation]
		for latest, owns := range map[*time.Time]bool{&found.spec: owned.Spec != nil, &found.gate: gate, &found.moving: moving || draining} {
			if owns && entry.Time.After(*latest) {
				*latest = entry.Time.Time
			}
		}
	}
	return found
}
