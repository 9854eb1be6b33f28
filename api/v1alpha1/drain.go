package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The hand-shake by which an object that is in use changes hands.
const (
	// DrainAnnotation asks an object's owner to end its work on it. Each request has a value of its own.
	DrainAnnotation = Group + "/drain"
	// DrainedAnnotation is the owner's acknowledgement, and repeats that value. If the object holds
	// a BMC's address, the owner has also logged out. No instance acts on the object until the request is removed.
	DrainedAnnotation = Group + "/drained"
)

// IsDraining reports whether an object has the [DrainAnnotation], acknowledged or not.
func IsDraining(object metav1.Object) bool { return object.GetAnnotations()[DrainAnnotation] != "" }

// IsDrained reports whether an object's owner has acknowledged its present [DrainAnnotation].
func IsDrained(object metav1.Object) bool {
	annotations := object.GetAnnotations()
	return IsDraining(object) && annotations[DrainedAnnotation] == annotations[DrainAnnotation]
}
