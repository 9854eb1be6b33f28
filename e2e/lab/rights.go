package lab

import (
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// RightsOver returns the rules that allow everything on the CRDs' kinds.
func RightsOver(crds []*apiextensionsv1.CustomResourceDefinition) []rbacv1.PolicyRule {
	var rules []rbacv1.PolicyRule
	for _, crd := range crds {
		plural := crd.Spec.Names.Plural
		rules = append(rules, rbacv1.PolicyRule{
			APIGroups: []string{crd.Spec.Group}, Resources: []string{plural, plural + "/status", plural + "/finalizers"}, Verbs: []string{rbacv1.VerbAll},
		})
	}
	return rules
}
