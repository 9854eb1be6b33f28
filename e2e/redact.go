package e2e

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/internal/credential"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

const secretKind = "BMCSecret"

// redactor also removes the passwords that a step has offered, since the API server quotes what it refuses.
func (t *Trial) redactor(h *history.History) func(string) string {
	var secrets credential.Finder
	secrets.AddLab(h, t.lab.BMCs, t.offered...)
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
