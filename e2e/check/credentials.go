package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/internal/credential"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// credentialsHeld finds, at the end, the account of a BMCUser whose password no BMCSecret holds.
func credentialsHeld(w *world) []Finding {
	if w.Fleet.HasPassword == nil {
		return nil
	}
	var passwords []string
	for _, secret := range w.remaining("BMCSecret") {
		passwords = append(passwords, credential.Data(secret.Object)[v1alpha1.PasswordKey])
	}
	// Nor is an instance to blame for a password that someone else has set.
	for _, seen := range w.Fleet.Credentials {
		if seen.Use == redfishsim.SetByHand || seen.Use == presentedByActor {
			passwords = append(passwords, seen.Secret)
		}
	}
	// Nor for the one that a machine was enrolled with: a BMCUser may name that account.
	passwords = append(passwords, w.enrolmentPasswords()...)
	// An account that no instance wrote to is as the fleet began, whoever knows its password.
	written := map[string]bool{}
	for _, request := range w.Fleet.Requests {
		written[request.BMC] = written[request.BMC] || request.Op == journal.WriteAccount && request.Applied
	}

	var findings []Finding
	for _, user := range w.remaining("BMCUser") {
		name, ref := user.text("spec", "userName"), user.text("spec", "bmcRef", "name")
		for _, bmc := range slices.Sorted(maps.Keys(w.holders)) {
			_, exists := w.lastState[bmc].Accounts[name]
			opens := func(password string) bool { return w.Fleet.HasPassword(bmc, name, password) }
			if exists && written[bmc] && w.namesBMC(ref, bmc) && !slices.ContainsFunc(passwords, opens) && !slices.ContainsFunc(w.forerunnersPasswords(user), opens) {
				findings = append(findings, foundAt(w.Taken, "account %q on BMC %s, which %s manages, has a password that no BMCSecret holds", name, bmc, user))
			}
		}
	}
	return findings
}

// enrolmentPasswords returns the first password of the login that each BMC, or Server with a BMC of its own, was created with.
func (w *world) enrolmentPasswords() (passwords []string) {
	for _, v := range slices.Concat(w.byKind["BMC"], w.byKind["Server"]) {
		if v.previous != nil {
			continue
		}
		name := cmp.Or(v.text("spec", "bmcSecretRef", "name"), v.text("spec", "bmc", "bmcSecretRef", "name"))
		if logins := w.byName["BMCSecret/"+name]; len(logins) > 0 {
			passwords = append(passwords, credential.Data(logins[0].Object)[v1alpha1.PasswordKey])
		}
	}
	return passwords
}

// forerunnersPasswords returns those that deleted BMCUsers had, while another has none in force yet. A deletion may have to leave its account.
func (w *world) forerunnersPasswords(user *version) (passwords []string) {
	if user.field("status", "effectiveBMCSecretRef") != nil {
		return nil
	}
	for _, v := range w.byKind["BMCUser"] {
		if v.last(func(*version) bool { return true }).next != nil {
			for _, secret := range w.byName["BMCSecret/"+v.text("spec", "bmcSecretRef", "name")] {
				passwords = append(passwords, credential.Data(secret.Object)[v1alpha1.PasswordKey])
			}
		}
	}
	return passwords
}

// remaining returns the objects of a kind that exist at the end.
func (w *world) remaining(kind string) []*version {
	return slices.DeleteFunc(slices.Clone(w.byKind[kind]), func(v *version) bool { return v.next != nil })
}
