// Package biossettingsset fans one template out into a BIOSSettings for each host that its selectors match.
package biossettingsset

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/fanout"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biossettingssets,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biossettingssets/status;biossettingssets/finalizers,verbs=update
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biossettings,verbs=create;delete

// Controller reconciles BIOSSettingsSets.
type Controller fanout.Options

// AddTo registers the controller.
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) error {
	return fanout.AddTo(ctx, mgr, fanout.Options(*c), kind)
}

type (
	set      = v1alpha1.BIOSSettingsSet
	child    = v1alpha1.BIOSSettings
	template = v1alpha1.BIOSSettingsTemplate
)

var kind = fanout.Kind[set, child, template]{
	Targets: []fanout.TargetKind[set, child]{{
		Object:   &v1alpha1.Server{},
		List:     &v1alpha1.ServerList{},
		Selector: func(s *set) *metav1.LabelSelector { return s.Spec.ServerSelector },
		Ref:      func(c *child) *v1alpha1.Reference { return c.Spec.ServerRef },
		SetRef:   func(c *child, ref v1alpha1.Reference) { c.Spec.ServerRef = &ref },
	}, {
		Object:     &v1alpha1.UnmanagedServer{},
		List:       &v1alpha1.UnmanagedServerList{},
		Selector:   func(s *set) *metav1.LabelSelector { return s.Spec.UnmanagedServerSelector },
		Ref:        func(c *child) *v1alpha1.Reference { return c.Spec.UnmanagedServerRef },
		SetRef:     func(c *child, ref v1alpha1.Reference) { c.Spec.UnmanagedServerRef = &ref },
		NamePrefix: "unmanaged-",
		NoRetry:    true, // the next opening of the gate is their retry
	}},
	SetList:   &v1alpha1.BIOSSettingsSetList{},
	ChildList: &v1alpha1.BIOSSettingsList{},
	Templates: func(s *set, c *child) (wanted, actual template) {
		return s.Spec.BIOSSettingsTemplate, c.Spec.BIOSSettingsTemplate
	},
	SetTemplate: func(c *child, t template) { c.Spec.BIOSSettingsTemplate = t },
	State: func(c *child) (fanout.State, int64) {
		return fanout.StateOfSettings(c.Status.State), c.Status.ObservedGeneration
	},
	Attempts:        func(c *child) (int32, *v1alpha1.RetryPolicy) { return c.Status.FailedAttempts, c.Spec.RetryPolicy },
	Rollout:         func(s *set) (*v1alpha1.Rollout, **v1alpha1.RolloutStatus) { return s.Spec.Rollout, &s.Status.Rollout },
	SetCounts:       setCounts,
	CompletedReason: v1alpha1.ReasonApplied,
	LegacyFinalizer: v1alpha1.BIOSSettingsSetFinalizer,
}

func setCounts(s *set, counts fanout.Counts) {
	s.Status.FullyLabeledServers = counts.Targets
	s.Status.AvailableBIOSSettings = counts.Children
	s.Status.PendingBIOSSettings = counts.ByState[fanout.Pending]
	s.Status.InProgressBIOSSettings = counts.ByState[fanout.InProgress]
	s.Status.CompletedBIOSSettings = counts.ByState[fanout.Completed]
	s.Status.FailedBIOSSettings = counts.ByState[fanout.Failed]
}
