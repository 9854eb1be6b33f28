package credential

import (
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim"
)

// SecretKey matches the keys under which a Secret or a BMCSecret holds a credential.
var SecretKey = regexp.MustCompile(`(?i)password$|token$`)

// AddLab makes a lab's credentials known, so that they can be taken out of what the program under test prints.
// Those are the fleet's passwords and tokens, what a Secret or a BMCSecret has held, and the credentials in the URIs of images.
// The further objects may be patches of a BMCSecret, which have no kind.
func (f *Finder) AddLab(h *history.History, bmcs map[string]scenario.BMCValues, more ...*unstructured.Unstructured) {
	for _, bmc := range bmcs {
		f.Add(bmc.Username, bmc.Password, "")
	}
	for _, password := range h.Fleet.Passwords {
		f.Add(redfishsim.DefaultUsername, password, "")
	}
	for _, seen := range h.Fleet.Credentials {
		if !IsWord(seen.Secret) {
			f.Add("", seen.Secret, "")
		}
	}
	objects := slices.Clone(more)
	for _, change := range h.Changes {
		objects = append(objects, change.Object)
	}
	for _, object := range objects {
		f.addFrom(object)
	}
}

func (f *Finder) addFrom(object *unstructured.Unstructured) {
	for _, secret := range InImageURI(object) {
		f.Add("", secret, "")
	}
	switch object.GetKind() {
	case "Secret":
		for key, value := range Data(object) {
			if SecretKey.MatchString(key) && !IsWord(value) {
				f.Add("", value, "")
			}
		}
	case "BMCSecret", "":
		data := Data(object)
		username := data[v1alpha1.UsernameKey]
		f.Add(username, data[v1alpha1.PasswordKey], "")
		// This is the password itself, if its author forgot to encode it.
		written, _, _ := unstructured.NestedString(object.Object, "data", v1alpha1.PasswordKey)
		f.Add(username, written, "")
	}
}
