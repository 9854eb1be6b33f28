package e2e

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/internal/credential"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim"
)

const secretKind = "BMCSecret"

// redactor removes the fleet's passwords and tokens, the passwords that a BMCSecret has held or that a step offers one,
// and the credentials in the URIs of images.
// The program under test may print anything, and the API server quotes what it refuses.
func (t *Trial) redactor(h *history.History) func(string) string {
	var secrets credential.Finder
	add := func(username, password string) { secrets.Add(username, password, "") }
	for _, bmc := range t.lab.BMCs {
		add(bmc.Username, bmc.Password)
	}
	for _, password := range h.Fleet.Passwords {
		add(redfishsim.DefaultUsername, password)
	}
	for _, seen := range h.Fleet.Credentials {
		if !credential.IsWord(seen.Secret) {
			add("", seen.Secret)
		}
	}
	objects := slices.Clone(t.offered)
	for _, change := range h.Changes {
		objects = append(objects, change.Object)
	}
	for _, object := range objects {
		for _, secret := range credential.InImageURI(object) {
			add("", secret)
		}
		if object.GetKind() != secretKind && object.GetKind() != "" {
			continue
		}
		data := credential.Data(object)
		username := data[v1alpha1.UsernameKey]
		add(username, data[v1alpha1.PasswordKey])
		// This is the password itself, if its author forgot to encode it.
		written, _, _ := unstructured.NestedString(object.Object, "data", v1alpha1.PasswordKey)
		add(username, written)
	}
	return secrets.Redact
}

// offeredSecrets returns the BMCSecrets that steps apply, the patches of them, and one for each password that a step gives a BMC.
// It adds the objects and patches whose image has credentials in its URI.
func offeredSecrets(steps []scenario.Step, bmcs map[string]scenario.BMCValues) (secrets []*unstructured.Unstructured) {
	add := func(kind string, content map[string]any) {
		if kind == secretKind || len(credential.InImageURI(&unstructured.Unstructured{Object: content})) > 0 {
			secrets = append(secrets, &unstructured.Unstructured{Object: scenario.Expand(content, bmcs)})
		}
	}
	for _, step := range steps {
		edit := step.Edit
		if step.Refused != nil {
			edit = step.Refused.Edit
		}
		for _, object := range edit.Apply {
			add(object.GetKind(), object.Object)
		}
		if patch := edit.Patch; patch != nil {
			add(cmp.Or(patch.Selection.Kind, &patch.Object.Kind).Name, patch.Merge)
		}
		if step.Hardware != nil {
			add(secretKind, map[string]any{"stringData": map[string]any{v1alpha1.PasswordKey: step.Hardware.Change.Password}})
		}
	}
	return secrets
}
