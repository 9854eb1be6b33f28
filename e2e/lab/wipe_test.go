package lab

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bmclab-dev/bmclab/e2e/history"
)

func TestAWriteThatWasCutOffMustNotOutliveAWipe(t *testing.T) {
	secrets := schema.GroupVersionResource{Version: "v1", Resource: "secrets"}
	call := func(verb, name string, status int) history.Call {
		return history.Call{Verb: verb, Resource: secrets, Namespace: "default", Name: name, Status: status}
	}
	creation := call("create", "known", http.StatusCreated)
	creation.Written = []history.Written{{Namespace: "default", Name: "known", UID: "1", Created: true}}

	for name, c := range map[string]struct {
		last    history.Call
		wipable bool
	}{
		"a refused creation":                 {call("create", "other", http.StatusForbidden), true},
		"a read that timed out":              {call("get", "other", http.StatusGatewayTimeout), true},
		"a change to what is deleted anyway": {call("patch", "known", http.StatusGatewayTimeout), true},
		"a creation that timed out":          {call("create", "other", http.StatusGatewayTimeout), false},
		"a cancelled creation":               {call("create", "", http.StatusInternalServerError), false},
		"a change to an older object":        {call("patch", "other", http.StatusRequestTimeout), false},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			created, err := createdBy([]history.Call{creation, c.last}, func(schema.GroupVersionResource) bool { return true })
			if c.wipable {
				g.Expect(created, err).To(ConsistOf(place{secrets, "default", "known"}))
			} else {
				g.Expect(err).To(MatchError(ContainSubstring("may have taken effect")))
			}
		})
	}
}
