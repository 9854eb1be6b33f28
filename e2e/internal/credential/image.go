package credential

import (
	"net/url"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// InImageURI returns the secrets in the URI of a firmware object's image, or of a set's:
// the password before the host, the query, and each of its values that is no plain word.
func InImageURI(object *unstructured.Unstructured) (secrets []string) {
	for _, spec := range [][]string{{"spec"}, {"spec", "biosVersionTemplate"}, {"spec", "bmcVersionTemplate"}} {
		text, _, _ := unstructured.NestedString(object.Object, append(spec, "image", "URI")...)
		address, query, _ := strings.Cut(text, "?")
		candidates := []string{query}
		if uri, err := url.Parse(address); err == nil {
			password, _ := uri.User.Password()
			candidates = append(candidates, password)
		}
		for pair := range strings.SplitSeq(query, "&") {
			// A short value, such as a date or a version, could be anywhere by chance.
			if _, value, _ := strings.Cut(pair, "="); len(value) >= 2*Shortest {
				candidates = append(candidates, value)
			}
		}
		for _, candidate := range candidates {
			if candidate != "" && !IsWord(candidate) {
				secrets = append(secrets, candidate)
			}
		}
	}
	return secrets
}
