package readinessrule

import (
	"encoding/json"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// record is the value of [v1alpha1.RuleTaintsAnnotation]. It changes in the same patch as the taints.
type record map[string]v1alpha1.Taint

// recordOf takes an annotation that cannot be read for an empty one, which leaves every taint to the user.
func recordOf(server *v1alpha1.Server) record {
	var found record
	if text := server.Annotations[v1alpha1.RuleTaintsAnnotation]; text == "" || json.Unmarshal([]byte(text), &found) != nil || found == nil {
		return record{}
	}
	return found
}

func (r record) has(taint v1alpha1.Taint) bool {
	return slices.Contains(slices.Collect(maps.Values(r)), taint)
}

func (r record) storeIn(server *v1alpha1.Server) {
	if len(r) == 0 {
		delete(server.Annotations, v1alpha1.RuleTaintsAnnotation)
		return
	}
	text, _ := json.Marshal(r) // it has only strings
	metav1.SetMetaDataAnnotation(&server.ObjectMeta, v1alpha1.RuleTaintsAnnotation, string(text))
}

// enforce makes a Server as the rule wants it.
func (r rule) enforce(server *v1alpha1.Server) {
	kept, taint, wanted := recordOf(server), r.Spec.Taint, r.wantsTaintOn(server)
	before := maps.Clone(kept)
	present := slices.Contains(server.Spec.Taints, taint)
	if present && r.adoptsFrom(server) {
		kept[r.Name] = taint
	}
	// What is recorded may be the taint of an earlier rule of this name.
	if old, recorded := kept[r.Name]; recorded && (!wanted || old != taint) {
		delete(kept, r.Name)
		if i := slices.Index(server.Spec.Taints, old); i >= 0 && !kept.has(old) {
			server.Spec.Taints = slices.Delete(server.Spec.Taints, i, i+1)
		}
	}
	if isUsers := present && !kept.has(taint); wanted && !isUsers {
		kept[r.Name] = taint
		if !present {
			server.Spec.Taints = append(server.Spec.Taints, taint)
		}
	}
	if !maps.Equal(before, kept) {
		kept.storeIn(server)
	}
	if r.isBootstrapOnly() && r.appliesTo(server) && !wanted {
		metav1.SetMetaDataAnnotation(&server.ObjectMeta, r.bootstrapKey(), "true")
	}
}
