package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/internal/credential"
	"github.com/bmclab-dev/bmclab/redfishsim"
)

// misdirectedCredentials finds a password or token of one BMC that was presented to another, with no user's object saying that it is that one's too.
func misdirectedCredentials(w *world) []Finding {
	owners := w.credentialOwners()
	var findings []Finding
	reported := map[string]bool{}
	for _, seen := range append(slices.Clone(w.Fleet.Credentials), w.loginsInWrites()...) {
		switch rightful := owners[seen.Secret]; {
		case seen.Use == redfishsim.Configured || slices.Contains(rightful, seen.BMC):
		case seen.Use == redfishsim.TokenIssued || seen.Use == redfishsim.SetByHand || len(rightful) == 0:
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

// loginsInWrites returns, as if they had been presented, the fleet's passwords and tokens that
// the body of a write held. It leaves out those that a user offered as the value of a setting.
func (w *world) loginsInWrites() (found []redfishsim.Credential) {
	var logins credential.Finder
	for _, password := range w.Fleet.Passwords {
		logins.Add(redfishsim.DefaultUsername, password, password)
	}
	for _, seen := range w.Fleet.Credentials {
		if seen.Use == redfishsim.TokenIssued {
			logins.Add("", seen.Secret, seen.Secret)
		}
	}
	search := func(text string, use redfishsim.Credential) {
		if secret, _, _, isThere := logins.Find(text); isThere && !w.wasOffered(secret) {
			use.Secret, use.Use = secret, redfishsim.Presented
			found = append(found, use)
		}
	}
	// The journal hides what is under a key such as Password, which the credentials have.
	for _, seen := range w.Fleet.Credentials {
		if seen.Use == redfishsim.Configured {
			search(seen.Secret, seen)
		}
	}
	for _, request := range w.Fleet.Requests {
		search(request.Body, redfishsim.Credential{BMC: request.BMC, Sender: request.Sender, Time: request.Time})
	}
	return found
}

func (w *world) wasOffered(secret string) bool {
	return slices.ContainsFunc(w.versions, func(v *version) bool {
		return v.By == "" && v.Object.GetKind() != "BMCSecret" &&
			strings.Contains(fmt.Sprint(v.field("spec"), v.field("data"), credential.Data(v.Object)), secret)
	})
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
