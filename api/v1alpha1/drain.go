package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// IsDraining reports whether an object has the [DrainAnnotation], acknowledged or not.
func IsDraining(object metav1.Object) bool { return object.GetAnnotations()[DrainAnnotation] != "" }

// IsDrained reports whether an object's owner has acknowledged its present [DrainAnnotation].
func IsDrained(object metav1.Object) bool {
	annotations := object.GetAnnotations()
	return IsDraining(object) && annotations[DrainedAnnotation] == annotations[DrainAnnotation]
}
