package biossettingsset

import (
	"cmp"
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/controllertest"
)

// rig is a set with one Server, whose child has applied the template.
type rig struct {
	*WithT
	*controllertest.Cluster
	set    *set
	server *v1alpha1.Server
	child  *child
}

func newRig(t *testing.T) rig {
	tuned := map[string]string{"tuned": "true"}
	r := rig{
		WithT:  NewWithT(t),
		server: &v1alpha1.Server{ObjectMeta: metav1.ObjectMeta{Name: "a", Labels: tuned}},
		child:  &child{ObjectMeta: metav1.ObjectMeta{Name: "tune-a"}},
		set: &set{ObjectMeta: metav1.ObjectMeta{Name: "tune"}, Spec: v1alpha1.BIOSSettingsSetSpec{
			ServerSelector:          &metav1.LabelSelector{MatchLabels: tuned},
			UnmanagedServerSelector: &metav1.LabelSelector{},
			BIOSSettingsTemplate:    template{Version: "1"},
		}},
	}
	r.Cluster = controllertest.New(t, r.set, r.server)
	r.Add((&Controller{Client: r.Client, Pace: r.Pace()}).AddTo)
	r.Pass(r.set)
	r.report(v1alpha1.SettingsApplied, metav1.ConditionTrue)
	r.Pass(r.set)
	r.Expect(controllertest.Ready(r.set).Reason).To(Equal(v1alpha1.ReasonApplied))
	r.TakeWrites()
	return r
}

// report writes the child's status for its present generation, as its controller would.
func (r rig) report(state v1alpha1.SettingsState, ready metav1.ConditionStatus) {
	r.Edit(r.child, func() {
		r.child.Status.State, r.child.Status.ObservedGeneration = state, r.child.Generation
		r.child.Status.Conditions = []metav1.Condition{{Type: "Ready", Status: ready, ObservedGeneration: r.child.Generation}}
	})
}

func (r rig) setVersion(version string) {
	r.Edit(r.set, func() { r.set.Spec.BIOSSettingsTemplate.Version = version })
}

func operation(value string) map[string]string {
	if value == "" {
		return nil
	}
	return map[string]string{v1alpha1.OperationAnnotation: value}
}

type counts struct{ pending, inProgress, completed, failed int32 }

func (r rig) counts() counts {
	s := r.set.Status
	return counts{s.PendingBIOSSettings, s.InProgressBIOSSettings, s.CompletedBIOSSettings, s.FailedBIOSSettings}
}

func TestASetIsReadyOnlyWithItsChildren(t *testing.T) {
	for name, c := range map[string]struct {
		change func(rig)
		want   counts
		// version is the child's afterwards, if it exists.
		version string
	}{
		"nothing changes": {func(rig) {}, counts{completed: 1}, "1"},
		"new template":    {func(r rig) { r.setVersion("2") }, counts{pending: 1}, "2"},
		"the child has not seen the template": {func(r rig) {
			r.setVersion("2")
			r.Pass(r.set)
		}, counts{pending: 1}, "2"},
		"the child has applied the template": {func(r rig) {
			r.setVersion("2")
			r.Pass(r.set)
			r.report(v1alpha1.SettingsApplied, metav1.ConditionTrue)
		}, counts{completed: 1}, "2"},
		"InProgress on the old template": {func(r rig) {
			r.report(v1alpha1.SettingsInProgress, metav1.ConditionFalse)
			r.setVersion("2")
		}, counts{inProgress: 1}, "1"},
		"Failed": {func(r rig) { r.report(v1alpha1.SettingsFailed, metav1.ConditionFalse) }, counts{failed: 1}, "1"},
		"Failed on the old template": {func(r rig) {
			r.report(v1alpha1.SettingsFailed, metav1.ConditionFalse)
			r.setVersion("2")
			r.Pass(r.set)
		}, counts{pending: 1}, "2"},
		"Applied but not Ready": {
			func(r rig) { r.report(v1alpha1.SettingsApplied, metav1.ConditionFalse) }, counts{pending: 1}, "1",
		},
		"Ready for an older generation": {func(r rig) {
			r.Edit(r.child, func() { r.child.Status.Conditions[0].ObservedGeneration-- })
		}, counts{pending: 1}, "1"},
		"a user edits the child": {func(r rig) {
			r.Edit(r.child, func() { r.child.Spec.Version = "9" })
			r.report(v1alpha1.SettingsApplied, metav1.ConditionTrue)
		}, counts{pending: 1}, "1"},
		"ignored child": {func(r rig) {
			r.Edit(r.child, func() { r.child.Annotations = operation(v1alpha1.OperationIgnore) })
			r.setVersion("2")
			r.Pass(r.set)
		}, counts{pending: 1}, "2"},
		"the set may change no child": {func(r rig) {
			r.Edit(r.set, func() { r.set.Annotations = operation(v1alpha1.OperationIgnoreChildAndSelf) })
			r.setVersion("2")
		}, counts{pending: 1}, "1"},
		"the child is being deleted": {func(r rig) {
			r.Edit(r.child, func() { r.child.Finalizers = []string{"example.com/keep"} })
			r.Delete(r.child)
			r.report(v1alpha1.SettingsApplied, metav1.ConditionTrue)
		}, counts{pending: 1}, "1"},
		"the child is gone": {func(r rig) { r.Delete(r.child) }, counts{}, "1"},
		"the host no longer matches": {
			func(r rig) { r.Edit(r.server, func() { r.server.Labels = nil }) }, counts{pending: 1}, "",
		},
		"the host is not found": {func(r rig) { r.Delete(r.server) }, counts{completed: 1}, "1"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			c.change(r)
			r.Pass(r.set)
			r.Expect(r.counts()).To(Equal(c.want))
			ready := controllertest.Ready(r.set)
			want := metav1.ConditionFalse
			if c.want.completed == 1 {
				want = metav1.ConditionTrue
			}
			r.Expect(ready.Status).To(Equal(want), ready.Message)
			r.Expect(ready.ObservedGeneration).To(Equal(r.set.Generation))
			if r.Expect(r.Read(r.child)).To(Equal(c.version != "")); c.version != "" {
				r.Expect(r.child.Spec.Version).To(Equal(c.version))
			}
		})
	}
}

func TestAStaleChildMakesNoSetReady(t *testing.T) {
	r := newRig(t)
	r.setVersion("2")
	r.Pass(r.set)
	// The cache shows the set as it is now, and the child as it was when it had this template before.
	r.setVersion("1")
	r.Edit(r.child, func() { r.child.Spec.Version = "1" })
	r.report(v1alpha1.SettingsApplied, metav1.ConditionTrue)
	r.FreezeCache()
	r.Edit(r.child, func() { r.child.Spec.Version = "2" })

	r.Pass(r.set)
	r.Expect(controllertest.Ready(r.set).Status).To(Equal(metav1.ConditionFalse))
}

func TestAFailedWriteHoldsUpNeitherOtherChildrenNorTheStatus(t *testing.T) {
	r := newRig(t)
	r.Create(&v1alpha1.UnmanagedServer{ObjectMeta: metav1.ObjectMeta{Name: "a"}})
	r.setVersion("2")
	r.BeforeWrite = func(write string) error {
		if write == "patch BIOSSettings/tune-a" {
			return errors.New("refused")
		}
		return nil
	}
	r.Expect(r.Reconcile(r.set)).Error().To(MatchError("refused"))
	r.Expect(r.TakeWrites()).To(ContainElement("create BIOSSettings/tune-unmanaged-a"))
	r.Expect(controllertest.Ready(r.set).Message).To(Equal(`0 of 2 BIOSSettings are Applied; "tune-a" is not`))
}

func TestWhichHostsGetAChild(t *testing.T) {
	long := strings.Repeat("x", 250)
	own := func(name, host string) *child {
		spec := v1alpha1.BIOSSettingsSpec{UnmanagedServerRef: &v1alpha1.Reference{Name: host}}
		return &child{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}
	}
	for name, c := range map[string]struct {
		host     metav1.ObjectMeta
		existing *child
		created  string
		reason   string
	}{
		"new host": {host: metav1.ObjectMeta{Name: "a"}, created: "^tune-unmanaged-a$", reason: "WaitingForChildren"},
		"long name": {
			host: metav1.ObjectMeta{Name: long}, created: "^tune-unmanaged-x{228}[0-9a-f]{10}$", reason: "WaitingForChildren",
		},
		"has settings":  {host: metav1.ObjectMeta{Name: "a"}, existing: own("own", "a"), reason: "Applied"},
		"name is taken": {host: metav1.ObjectMeta{Name: "a"}, existing: own("tune-unmanaged-a", "b"), reason: "Conflict"},
		"being moved": {
			host:   metav1.ObjectMeta{Name: "a", Annotations: map[string]string{v1alpha1.MovingAnnotation: "b"}},
			reason: "WaitingForChildren",
		},
		"foreign": {
			host: metav1.ObjectMeta{Name: "a", Labels: map[string]string{v1alpha1.WatchFilterLabel: "b"}}, reason: "Applied",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.Create(&v1alpha1.UnmanagedServer{ObjectMeta: c.host})
			if c.existing != nil {
				r.Create(c.existing)
			}
			r.Pass(r.set)
			var created []string
			for _, write := range r.TakeWrites() {
				if name, found := strings.CutPrefix(write, "create BIOSSettings/"); found {
					created = append(created, name)
				}
			}
			r.Expect(strings.Join(created, " ")).To(MatchRegexp(cmp.Or(c.created, "^$")))
			r.Expect(controllertest.Ready(r.set).Reason).To(Equal(c.reason))
		})
	}
}

func TestOperationsPassOnToChildren(t *testing.T) {
	for _, c := range []struct {
		set, child         string
		state              v1alpha1.SettingsState
		wantSet, wantChild string
	}{
		{"ignore-child", "", v1alpha1.SettingsApplied, "ignore-child", "ignore-propagated"},
		{"ignore-child-and-self", "", v1alpha1.SettingsInProgress, "ignore-child-and-self", "ignore-propagated"},
		{"ignore-child", "retry", v1alpha1.SettingsFailed, "ignore-child", "retry"},
		{"", "ignore-propagated", v1alpha1.SettingsApplied, "", ""},
		{"", "ignore", v1alpha1.SettingsApplied, "", "ignore"},
		{"retry-child", "", v1alpha1.SettingsFailed, "", "retry-propagated"},
		{"retry-child", "ignore-propagated", v1alpha1.SettingsFailed, "", "retry-propagated"},
		{"retry-child-and-self", "", v1alpha1.SettingsApplied, "", ""},
	} {
		r := newRig(t)
		r.report(c.state, metav1.ConditionFalse)
		r.Edit(r.set, func() { r.set.Annotations = operation(c.set) })
		r.Edit(r.child, func() { r.child.Annotations = operation(c.child) })
		r.Pass(r.set)
		r.Read(r.child)
		r.Expect([]string{v1alpha1.OperationOf(r.set), v1alpha1.OperationOf(r.child)}).
			To(HaveExactElements(c.wantSet, c.wantChild), "%+v", c)
	}
}
