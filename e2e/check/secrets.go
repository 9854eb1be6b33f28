package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/internal/credential"
	"github.com/bmclab-dev/bmclab/redfishsim"
)

// secretsKept finds a password or token in a log, an event or an object that is no secret, and one that was sent to the wrong BMC.
func secretsKept(w *world) []Finding {
	var inURIs credential.Finder
	for _, v := range w.versions {
		for _, secret := range credential.InImageURI(v.Object) {
			inURIs.Add("", secret, "a credential from the image URI of "+v.String())
		}
	}
	// A set copies the URI into the specs of its children.
	return slices.Concat(w.leaks(w.knownSecrets(), ""), w.leaks(&inURIs, "spec"), misdirectedCredentials(w))
}

// leaks finds secrets in what instances wrote, outside one top field of objects.
func (w *world) leaks(secrets *credential.Finder, allowedField string) (findings []Finding) {
	if secrets.IsEmpty() {
		return nil
	}
	reported := map[string]bool{}
	// The messages say which secret it was, and never what.
	search := func(sender, text, where string, finding Finding) {
		if label, _, _, found := secrets.Find(text); found && !reported[sender+label] {
			reported[sender+label] = true
			finding.Message = fmt.Sprintf("%s wrote %s to %s", describeSender(sender), label, where)
			findings = append(findings, finding)
		}
	}
	for _, process := range w.Processes {
		number := 0
		for line := range strings.Lines(process.Output) {
			number++
			if clean := secrets.Redact(line); clean != line {
				search(process.Sender, line, fmt.Sprintf("its log, on line %d: %.200s", number, strings.TrimSpace(clean)), Finding{})
			}
		}
	}
	for _, call := range w.Calls {
		for _, object := range call.Written {
			if call.From != "" && !isScoped(call.Resource.Group, call.Resource.Resource) {
				text := fmt.Sprint(object.Text, object.Labels, object.Annotations, string(object.Spec))
				search(call.From, text, object.Kind+" "+object.Name, Finding{At: call.When.Until})
			}
		}
	}
	for _, v := range w.versions {
		for text, field := range newTexts(v) {
			if field != allowedField {
				search(v.By, text, fmt.Sprintf("the %s of %s", field, v), Finding{At: v.When.Until})
			}
		}
	}
	return findings
}

// newTexts returns the [publicTexts] that an instance added with a version.
func newTexts(v *version) map[string]string {
	if v.By == "" || v.Deleted {
		return nil
	}
	texts := publicTexts(v)
	for text := range publicTexts(v.previous) {
		delete(texts, text)
	}
	return texts
}

func holdsSecrets(v *version) bool {
	return v.Object.GetKind() == "BMCSecret" || v.Object.GetKind() == "Secret"
}

// publicTexts maps each text of an object, apart from a secret's data, to the top field that it is under.
func publicTexts(v *version) map[string]string {
	texts := map[string]string{}
	var walk func(value any, field string)
	walk = func(value any, field string) {
		switch value := value.(type) {
		case string:
			texts[value] = field
		case []any:
			for _, item := range value {
				walk(item, field)
			}
		case map[string]any:
			for _, item := range value {
				walk(item, field)
			}
		}
	}
	if v != nil {
		for field, value := range v.Object.Object {
			if !holdsSecrets(v) || field == "metadata" || field == "status" {
				walk(value, field)
			}
		}
	}
	return texts
}

// knownSecrets leaves out what a text could hold for another reason: a plain word, or what a user wrote in the open too.
func (w *world) knownSecrets() *credential.Finder {
	var open strings.Builder
	for _, v := range w.versions {
		if v.By == "" && (v.previous == nil || v.Object.GetGeneration() != v.previous.Object.GetGeneration()) {
			fmt.Fprintln(&open, v.Object.GetName(), v.field("spec"), credential.Data(v.Object)[v1alpha1.UsernameKey])
		}
	}
	var secrets credential.Finder
	known := map[string]bool{}
	for _, bmc := range slices.Sorted(maps.Keys(w.Fleet.Passwords)) {
		secrets.Add(redfishsim.DefaultUsername, w.Fleet.Passwords[bmc], "the password of BMC "+bmc)
		known[w.Fleet.Passwords[bmc]] = true
	}
	add := func(username, secret, label string) {
		if !known[secret] && !credential.IsWord(secret) && !strings.Contains(open.String(), secret) {
			secrets.Add(username, secret, label)
		}
		known[secret] = true
	}
	for _, secret := range slices.Concat(w.byKind["BMCSecret"], w.byKind["Secret"]) {
		data := credential.Data(secret.Object)
		for _, key := range slices.Sorted(maps.Keys(data)) {
			if credential.SecretKey.MatchString(key) {
				add(data[v1alpha1.UsernameKey], data[key], fmt.Sprintf("the %s of %s", key, secret))
			}
		}
	}
	for _, seen := range w.Fleet.Credentials {
		if seen.Use == redfishsim.TokenIssued {
			secrets.Add("", seen.Secret, "a session token of BMC "+seen.BMC)
			known[seen.Secret] = true
		} else {
			add("", seen.Secret, "a secret that was sent to BMC "+seen.BMC)
		}
	}
	return &secrets
}
