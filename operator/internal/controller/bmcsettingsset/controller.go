// Package bmcsettingsset fans one template out into a BMCSettings for each BMC that its selector matches.
package bmcsettingsset

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/fanout"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcsettingssets,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcsettingssets/status;bmcsettingssets/finalizers,verbs=update
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcsettings,verbs=create;delete

// Controller reconciles BMCSettingsSets.
type Controller fanout.Options

// AddTo registers the controller.
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) error {
	return fanout.AddTo(ctx, mgr, fanout.Options(*c), kind)
}

type (
	set      = v1alpha1.BMCSettingsSet
	child    = v1alpha1.BMCSettings
	template = v1alpha1.BMCSettingsTemplate
)

var kind = fanout.Kind[set, child, template]{
	Targets: []fanout.TargetKind[set, child]{{
		Object:   &v1alpha1.BMC{},
		List:     &v1alpha1.BMCList{},
		Selector: func(s *set) *metav1.LabelSelector { return &s.Spec.BMCSelector },
		Ref:      func(c *child) *v1alpha1.Reference { return &c.Spec.BMCRef },
		SetRef:   func(c *child, ref v1alpha1.Reference) { c.Spec.BMCRef = ref },
	}},
	SetList:   &v1alpha1.BMCSettingsSetList{},
	ChildList: &v1alpha1.BMCSettingsList{},
	Templates: func(s *set, c *child) (wanted, actual template) {
		return s.Spec.BMCSettingsTemplate, template{
			Version: c.Spec.Version, Settings: c.Spec.Settings, Variables: c.Spec.Variables,
			RetryPolicy: c.Spec.RetryPolicy, ServerMaintenancePolicy: c.Spec.ServerMaintenancePolicy,
		}
	},
	SetTemplate: func(c *child, t template) {
		c.Spec.Version, c.Spec.Settings, c.Spec.Variables = t.Version, t.Settings, t.Variables
		c.Spec.RetryPolicy, c.Spec.ServerMaintenancePolicy = t.RetryPolicy, t.ServerMaintenancePolicy
	},
	State: func(c *child) (fanout.State, int64) {
		return fanout.StateOfSettings(c.Status.State), c.Status.ObservedGeneration
	},
	Attempts:        func(c *child) (int32, *v1alpha1.RetryPolicy) { return c.Status.FailedAttempts, c.Spec.RetryPolicy },
	Rollout:         func(s *set) (*v1alpha1.Rollout, **v1alpha1.RolloutStatus) { return s.Spec.Rollout, &s.Status.Rollout },
	SetCounts:       setCounts,
	CompletedReason: v1alpha1.ReasonApplied,
	LegacyFinalizer: v1alpha1.BMCSettingsSetFinalizer,
}

func setCounts(s *set, counts fanout.Counts) {
	s.Status.FullyLabeledBMCs = counts.Targets
	s.Status.AvailableBMCSettings = counts.Children
	s.Status.PendingBMCSettings = counts.ByState[fanout.Pending]
	s.Status.InProgressBMCSettings = counts.ByState[fanout.InProgress]
	s.Status.CompletedBMCSettings = counts.ByState[fanout.Completed]
	s.Status.FailedBMCSettings = counts.ByState[fanout.Failed]
}
