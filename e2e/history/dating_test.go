package history

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestAChangeIsTracedToAWriteThatWasCutOff(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	secrets := schema.GroupVersionResource{Version: "v1", Resource: "secrets"}
	cutOff := func(from string, second int64, edits ...func(*Call)) Call {
		call := Call{
			From: from, Verb: "create", Resource: secrets, Namespace: "default", Name: "key",
			Status: http.StatusGatewayTimeout, When: Span{From: at(second), Until: at(second)},
		}
		for _, edit := range edits {
			edit(&call)
		}
		return call
	}
	object := &unstructured.Unstructured{}
	object.SetNamespace("default")
	object.SetName("key")

	for name, c := range map[string]struct {
		calls []Call
		by    string
		from  time.Time
	}{
		"one write":              {[]Call{cutOff("a/0", 3)}, "a/0", at(3)},
		"two of one sender":      {[]Call{cutOff("a/0", 3), cutOff("a/0", 4)}, "a/0", at(3)},
		"a generated name":       {[]Call{cutOff("a/0", 3, func(c *Call) { c.Name = "" })}, "a/0", at(3)},
		"two senders":            {calls: []Call{cutOff("a/0", 3), cutOff("b/0", 4)}},
		"a write that came late": {calls: []Call{cutOff("a/0", 6)}},
		"a refused write":        {calls: []Call{cutOff("a/0", 3, func(c *Call) { c.Status = http.StatusConflict })}},
		"another name":           {calls: []Call{cutOff("a/0", 3, func(c *Call) { c.Name = "other" })}},
		"another namespace":      {calls: []Call{cutOff("a/0", 3, func(c *Call) { c.Namespace = "other" })}},
		"another kind":           {calls: []Call{cutOff("a/0", 3, func(c *Call) { c.Resource.Resource = "configmaps" })}},
	} {
		t.Run(name, func(t *testing.T) {
			changes := []Change{{Object: object, When: Span{Until: at(5)}, resource: secrets.GroupResource()}}
			date(changes, c.calls)
			NewWithT(t).Expect(changes[0]).To(And(HaveField("By", c.by), HaveField("When", Span{From: c.from, Until: at(5)})))
		})
	}
}

func TestAWriteThatChangedNothingDoesNotTakeAUsersChange(t *testing.T) {
	object := &unstructured.Unstructured{}
	object.SetResourceVersion("7")
	write := func(from string, began, ended int64) Call {
		return Call{From: from, Verb: "patch", Status: http.StatusOK, When: Span{From: time.Unix(began, 0), Until: time.Unix(ended, 0)}, Written: []Written{{Version: 7}}}
	}
	by := func(calls ...Call) string {
		changes := []Change{{Object: object}}
		date(changes, calls)
		return changes[0].By
	}
	g := NewWithT(t)
	g.Expect(by(write("a/0", 1, 4), write("", 2, 3))).To(BeEmpty())
	g.Expect(by(write("a/0", 1, 2), write("", 3, 4))).To(Equal("a/0"))
	g.Expect(by(write("a/0", 1, 4), write("b/0", 2, 3))).To(Equal("a/0"))
}
