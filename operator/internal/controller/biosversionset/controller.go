// Package biosversionset fans one template out into a BIOSVersion for each host that its selectors match.
package biosversionset

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/fanout"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biosversionsets,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biosversionsets/status;biosversionsets/finalizers,verbs=update
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biosversions,verbs=get;list;watch;create;patch;delete

// Controller reconciles BIOSVersionSets.
type Controller fanout.Options

// AddTo registers the controller.
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) error {
	return fanout.AddTo(ctx, mgr, fanout.Options(*c), kind)
}

type (
	set      = v1alpha1.BIOSVersionSet
	child    = v1alpha1.BIOSVersion
	template = v1alpha1.FirmwareTemplate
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
	}},
	SetList:   &v1alpha1.BIOSVersionSetList{},
	ChildList: &v1alpha1.BIOSVersionList{},
	Templates: func(s *set, c *child) (wanted, actual template) {
		return s.Spec.BIOSVersionTemplate, c.Spec.FirmwareTemplate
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
	LegacyFinalizer: v1alpha1.BIOSVersionSetFinalizer,
}

func setCounts(s *set, counts fanout.Counts) {
	s.Status.FullyLabeledServers = counts.Targets
	s.Status.AvailableBIOSVersion = counts.Children
	s.Status.PendingBIOSVersion = counts.ByState[fanout.Pending]
	s.Status.InProgressBIOSVersion = counts.ByState[fanout.InProgress]
	s.Status.CompletedBIOSVersion = counts.ByState[fanout.Completed]
	s.Status.FailedBIOSVersion = counts.ByState[fanout.Failed]
}
