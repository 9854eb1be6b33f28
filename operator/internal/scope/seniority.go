package scope

import (
	"cmp"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// BySeniority settles a contest between objects: the older comes first, then the first by namespace and name.
func BySeniority(a, b client.Object) int {
	return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time),
		strings.Compare(a.GetNamespace(), b.GetNamespace()), strings.Compare(a.GetName(), b.GetName()))
}
