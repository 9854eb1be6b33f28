// Package bmcversionset fans one template out into a BMCVersion for each BMC that its selector matches.
package bmcversionset

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/fanout"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcversionsets,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcversionsets/status;bmcversionsets/finalizers,verbs=update
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcversions,verbs=get;list;watch;create;patch;delete

// Controller reconciles BMCVersionSets.
type Controller fanout.Options

// AddTo registers the controller.
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) error {
	return fanout.AddTo(ctx, mgr, fanout.Options(*c), kind)
}

type (
	set      = v1alpha1.BMCVersionSet
	child    = v1alpha1.BMCVersion
	template = v1alpha1.FirmwareTemplate
)

var kind = fanout.Kind[set, child, template]{
	Targets: []fanout.TargetKind[set, child]{{
		Object:   &v1alpha1.BMC{},
		List:     &v1alpha1.BMCList{},
		Selector: func(s *set) *metav1.LabelSelector { return &s.Spec.BMCSelector },
		Ref:      func(c *child) *v1alpha1.Reference { return c.Spec.BMCRef },
		SetRef:   func(c *child, ref v1alpha1.Reference) { c.Spec.BMCRef = &ref },
	}},
	SetList:   &v1alpha1.BMCVersionSetList{},
	ChildList: &v1alpha1.BMCVersionList{},
	Templates: func(s *set, c *child) (wanted, actual template) {
		return s.Spec.BMCVersionTemplate, c.Spec.FirmwareTemplate
	},
	SameGoal:    fanout.SameVersion,
	SetTemplate: func(c *child, t template) { c.Spec.FirmwareTemplate = t },
	State: func(c *child) (fanout.State, int64) {
		return fanout.StateOfFirmware(&c.Status), c.Status.ObservedGeneration
	},
	Attempts:        func(c *child) (int32, *v1alpha1.RetryPolicy) { return c.Status.FailedAttempts, c.Spec.RetryPolicy },
	Rollout:         func(s *set) (*v1alpha1.Rollout, **v1alpha1.RolloutStatus) { return s.Spec.Rollout, &s.Status.Rollout },
	SetCounts:       setCounts,
	CompletedReason: v1alpha1.ReasonCompleted,
	LegacyFinalizer: v1alpha1.BMCVersionSetFinalizer,
}

func setCounts(s *set, counts fanout.Counts) {
	s.Status.FullyLabeledBMCs = counts.Targets
	s.Status.AvailableBMCVersion = counts.Children
	s.Status.PendingBMCVersion = counts.ByState[fanout.Pending]
	s.Status.InProgressBMCVersion = counts.ByState[fanout.InProgress]
	s.Status.CompletedBMCVersion = counts.ByState[fanout.Completed]
	s.Status.FailedBMCVersion = counts.ByState[fanout.Failed]
}
