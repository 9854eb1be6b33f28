package e2e

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// shortestRedacted keeps a password such as "x" from blotting out every text.
const shortestRedacted = 6

// redactor removes the fleet's passwords, and those that a BMCSecret has held, since the program under test may print anything.
func redactor(bmcs map[string]scenario.BMCValues, h *history.History) func(string) string {
	secrets := map[string]bool{}
	add := func(username, password string) {
		if len(password) >= shortestRedacted {
			encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
			secrets[password], secrets[encode(password)], secrets[encode(username+":"+password)] = true, true, true
		}
	}
	for _, bmc := range bmcs {
		add(bmc.Username, bmc.Password)
	}
	for _, change := range h.Changes {
		if change.Object.GetKind() == "BMCSecret" {
			add(secretValue(change.Object, v1alpha1.UsernameKey), secretValue(change.Object, v1alpha1.PasswordKey))
		}
	}
	var pairs []string
	// The longest comes first, or a password that starts with another would lose only that part.
	for _, secret := range slices.SortedFunc(maps.Keys(secrets), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, secret, "[redacted]")
	}
	return strings.NewReplacer(pairs...).Replace
}

func secretValue(secret *unstructured.Unstructured, key string) string {
	plain, _, _ := unstructured.NestedString(secret.Object, "stringData", key)
	encoded, _, _ := unstructured.NestedString(secret.Object, "data", key)
	decoded, _ := base64.StdEncoding.DecodeString(encoded)
	return cmp.Or(plain, string(decoded))
}
