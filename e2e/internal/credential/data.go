package credential

import (
	"cmp"
	"encoding/base64"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Data returns the values of a Secret or a BMCSecret, by key.
func Data(secret *unstructured.Unstructured) map[string]string {
	values := map[string]string{}
	encoded, _ := secret.Object["data"].(map[string]any)
	for key, value := range encoded {
		text, _ := value.(string)
		decoded, _ := base64.StdEncoding.DecodeString(text) // the API server refuses what is no base64
		values[key] = string(decoded)
	}
	plain, _ := secret.Object["stringData"].(map[string]any)
	for key, value := range plain {
		text, _ := value.(string)
		values[key] = cmp.Or(text, values[key])
	}
	return values
}
