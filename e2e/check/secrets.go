package check

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/internal/credential"
	"github.com/bmclab-dev/bmclab/redfishsim"
)

// secretsKept finds a password or token in a log, an event or an object that is no secret, and one that was sent to the wrong BMC.
func secretsKept(w *world) []Finding {
	secrets := w.knownSecrets()
	var findings []Finding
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
		if v.By == "" || v.Deleted {
			continue
		}
		before := publicTexts(v.previous)
		for text, field := range publicTexts(v) {
			if _, old := before[text]; !old {
				search(v.By, text, fmt.Sprintf("the %s of %s", field, v), Finding{At: v.When.Until})
			}
		}
	}
	return append(findings, misdirectedCredentials(w)...)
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

var secretKey = regexp.MustCompile(`(?i)password$|token$`)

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
			if secretKey.MatchString(key) {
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

// misdirectedCredentials finds a password or token of one BMC that was presented to another, with no user's object saying that it is that one's too.
func misdirectedCredentials(w *world) []Finding {
	owners := w.credentialOwners()
	var findings []Finding
	reported := map[string]bool{}
	for _, seen := range w.Fleet.Credentials {
		switch rightful := owners[seen.Secret]; {
		case seen.Use == redfishsim.Configured || slices.Contains(rightful, seen.BMC):
		case seen.Use == redfishsim.TokenIssued || len(rightful) == 0:
			// A password that an instance made up belongs to the first BMC that it gave it to.
			owners[seen.Secret] = append(rightful, seen.BMC)
		case seen.Sender != "" && !reported[seen.Sender+" "+seen.BMC]:
			reported[seen.Sender+" "+seen.BMC] = true
			findings = append(findings, foundAt(seen.Time, "%s sent a password or token of BMC %s to BMC %s at %s",
				describeSender(seen.Sender), rightful[0], seen.BMC, seen.Time.Format(clock)))
		}
	}
	return findings
}

// credentialOwners maps a password to the BMCs that started with it, or that a user's reference to its BMCSecret leads to.
func (w *world) credentialOwners() map[string][]string {
	owners := map[string][]string{}
	for bmc, password := range w.Fleet.Passwords {
		owners[password] = append(owners[password], bmc)
	}
	bmcsOf := map[string][]string{} // by the name of a BMC object
	for bmc, holders := range w.holders {
		for _, holder := range holders {
			if name := holder.String(); !slices.Contains(bmcsOf[name], bmc) {
				bmcsOf[name] = append(bmcsOf[name], bmc)
			}
		}
	}
	for _, bmc := range w.byKind["BMC"] {
		if endpoint := bmc.text("spec", "endpointRef", "name"); endpoint != "" {
			bmcsOf[bmc.String()] = bmcsOf["Endpoint/"+endpoint]
		}
	}
	refOf := func(v *version) string {
		return v.text("spec", "bmcSecretRef", "name") + v.text("spec", "bmc", "bmcSecretRef", "name")
	}
	for _, v := range w.versions {
		if refOf(v) == "" || v.previous != nil && refOf(v.previous) == refOf(v) {
			continue
		}
		bmcs := bmcsOf[v.String()]
		if v.Object.GetKind() == "BMCUser" {
			bmcs = bmcsOf["BMC/"+v.text("spec", "bmcRef", "name")]
		}
		for _, secret := range w.byName["BMCSecret/"+refOf(v)] {
			// A reference that an instance wrote counts only for a password that a user then put into the secret.
			if password := credential.Data(secret.Object)[v1alpha1.PasswordKey]; v.By == "" || secret.By == "" && secret.When.From.After(v.When.From) {
				owners[password] = append(owners[password], bmcs...)
			}
		}
	}
	return owners
}
