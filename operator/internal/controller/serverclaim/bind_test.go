package serverclaim

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

func TestWhichServersFitAClaim(t *testing.T) {
	claim := &v1alpha1.ServerClaim{Spec: v1alpha1.ServerClaimSpec{Tolerations: []v1alpha1.Toleration{
		{Key: "equal", Value: "x"},
		{Key: "exists", Operator: v1alpha1.TolerationExists},
		{Key: "evict", Effect: v1alpha1.TaintEvict},
	}}}
	taint := func(key, value string, effect v1alpha1.TaintEffect) func(*v1alpha1.Server) {
		return func(s *v1alpha1.Server) { s.Spec.Taints = []v1alpha1.Taint{{Key: key, Value: value, Effect: effect}} }
	}
	for _, c := range []struct {
		change func(*v1alpha1.Server)
		why    string
	}{
		{func(*v1alpha1.Server) {}, "^$"},
		{taint("equal", "x", v1alpha1.TaintNoBind), "^$"},
		{taint("exists", "y", v1alpha1.TaintNoBind), "^$"},
		{taint("other", "", v1alpha1.TaintEvict), "^$"},
		{taint("equal", "y", v1alpha1.TaintNoBind), `taint "equal"`},
		{taint("evict", "", v1alpha1.TaintNoBind), `taint "evict"`},
		{func(s *v1alpha1.Server) { s.Labels = nil }, "serverSelector"},
		{func(s *v1alpha1.Server) { s.Spec.Unclaimable = true }, "unclaimable"},
		{func(s *v1alpha1.Server) { s.Spec.ServerClaimRef = &v1alpha1.NamespacedReference{} }, "is claimed"},
		{func(s *v1alpha1.Server) { s.Status.State = v1alpha1.ServerStateDiscovery }, "not Available"},
		{func(s *v1alpha1.Server) { s.Status.PowerState = v1alpha1.PowerStatePoweringOff }, "not off"},
		{func(s *v1alpha1.Server) { s.Status.Conditions = nil }, "not Ready"},
	} {
		server := &v1alpha1.Server{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"rack": "1"}},
			Status: v1alpha1.ServerStatus{
				State: v1alpha1.ServerStateAvailable, PowerState: v1alpha1.PowerStateOff,
				Conditions: []metav1.Condition{{Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue}},
			},
		}
		c.change(server)
		NewWithT(t).Expect(whyNot(claim, labels.SelectorFromSet(labels.Set{"rack": "1"}), server)).To(MatchRegexp(c.why))
	}
}

func TestClaimsThatArriveTogetherGoForDifferentServers(t *testing.T) {
	free := make([]v1alpha1.Server, 2)
	free[0].Name, free[0].ResourceVersion, free[1].Name, free[1].ResourceVersion = "b", "1", "a", "2"
	var c assumeCache
	NewWithT(t).Expect([]string{c.pick(free).Name, c.pick(free).Name, c.pick(free).Name}).To(Equal([]string{"a", "b", "a"}))
	free[0].ResourceVersion = "3"
	NewWithT(t).Expect(c.pick(free).Name).To(Equal("b"), "it is free again")
}
