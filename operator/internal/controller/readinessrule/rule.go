package readinessrule

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
)

// longestKey is the longest that an annotation's key can be, after the prefix of readiness rules.
const longestKey = len(v1alpha1.ReadinessPrefix) + 63

// rule is a ServerReadinessRule with its selector parsed.
type rule struct {
	*v1alpha1.ServerReadinessRule
	selector labels.Selector
}

// parse returns a rule that selects nothing if it fails.
func parse(object *v1alpha1.ServerReadinessRule) (rule, error) {
	selector, err := metav1.LabelSelectorAsSelector(&object.Spec.ServerSelector)
	if err != nil {
		selector = labels.Nothing()
	}
	return rule{object, selector}, err
}

func (r rule) selects(server *v1alpha1.Server) bool {
	return r.selector.Matches(labels.Set(server.Labels))
}

// appliesTo reports whether the rule still has a say over a Server.
func (r rule) appliesTo(server *v1alpha1.Server) bool {
	return r.DeletionTimestamp == nil && r.selects(server) && !r.hasBootstrapped(server)
}

// adoptsFrom reports whether an equal taint on a Server is one that metal-operator has set for the rule.
func (r rule) adoptsFrom(server *v1alpha1.Server) bool {
	return r.Annotations[v1alpha1.TaintsRecordedAnnotation] != "true" && r.selects(server) && !r.hasBootstrapped(server)
}

func (r rule) hasBootstrapped(server *v1alpha1.Server) bool {
	return r.isBootstrapOnly() && server.Annotations[r.bootstrapKey()] == "true"
}

func (r rule) isBootstrapOnly() bool {
	return r.Spec.EnforcementMode == v1alpha1.EnforcementBootstrapOnly
}

func (r rule) isMetBy(server *v1alpha1.Server) bool {
	return !slices.ContainsFunc(r.Spec.Conditions, func(required v1alpha1.ConditionRequirement) bool {
		return !meta.IsStatusConditionPresentAndEqual(server.Status.Conditions, required.Type, required.RequiredStatus)
	})
}

func (r rule) wantsTaintOn(server *v1alpha1.Server) bool {
	return r.appliesTo(server) && !r.isMetBy(server)
}

// bootstrapKey ends a key that is too long with a hash.
func (r rule) bootstrapKey() string {
	key := v1alpha1.BootstrapCompletedAnnotationPrefix + r.Name
	if len(key) <= longestKey {
		return key
	}
	sum := sha256.Sum256([]byte(r.Name))
	return fmt.Sprintf("%s%x", key[:longestKey-10], sum[:5])
}

// DueTaints returns a function that gives the taints which the rules want on a Server, whether it has them yet or not.
func DueTaints(objects []v1alpha1.ServerReadinessRule) func(*v1alpha1.Server) []v1alpha1.Taint {
	var rules []rule
	for i := range objects {
		if parsed, err := parse(&objects[i]); err == nil && access.Suspension(parsed.ServerReadinessRule) == nil {
			rules = append(rules, parsed)
		}
	}
	return func(server *v1alpha1.Server) (taints []v1alpha1.Taint) {
		for _, r := range rules {
			if r.wantsTaintOn(server) {
				taints = append(taints, r.Spec.Taint)
			}
		}
		return taints
	}
}
