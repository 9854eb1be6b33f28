package lifecycle

import (
	"cmp"
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// TargetIndex files BIOSSettings, BIOSVersions and BMCVersions under their [TargetKey].
const TargetIndex = "target"

// TargetOf returns the host or the BMC that a change or a maintenance is for, with only its name set, or nil if it names none.
// A host or a BMC is returned as it is.
func TargetOf(object client.Object) client.Object {
	var server, unmanaged, bmc *v1alpha1.Reference
	switch o := object.(type) {
	case *v1alpha1.ServerMaintenance:
		server = &o.Spec.ServerRef
	case *v1alpha1.BIOSSettings:
		server, unmanaged = o.Spec.ServerRef, o.Spec.UnmanagedServerRef
	case *v1alpha1.BIOSVersion:
		server, unmanaged = o.Spec.ServerRef, o.Spec.UnmanagedServerRef
	case *v1alpha1.BMCVersion:
		bmc = o.Spec.BMCRef
	default:
		return object
	}
	var target client.Object
	switch {
	case server != nil:
		target = &v1alpha1.Server{}
	case unmanaged != nil:
		target = &v1alpha1.UnmanagedServer{}
	case bmc != nil:
		target = &v1alpha1.BMC{}
	default:
		return nil
	}
	target.SetName(cmp.Or(server, unmanaged, bmc).Name)
	return target
}

// TargetKey identifies the [TargetOf] an object as Kind/name.
func TargetKey(object client.Object) string {
	target := TargetOf(object)
	if target == nil {
		return ""
	}
	return scope.KindOf(target) + "/" + target.GetName()
}

// SameTarget returns the key of the changes that have the target of an object.
func SameTarget(_ context.Context, object client.Object) []string { return []string{TargetKey(object)} }

// SameMachine returns the keys of the changes whose target is on one BMC with that of an object.
func SameMachine(c *scope.Client, directory access.Directory) func(context.Context, client.Object) []string {
	return func(ctx context.Context, object client.Object) []string {
		keys, near := SameTarget(ctx, object), TargetOf(object)
		if near == nil || near != object && c.Get(ctx, client.ObjectKeyFromObject(near), near) != nil {
			return keys
		}
		targets, err := directory.OnMachine(ctx, near)
		if err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Cannot look up the objects that share a BMC")
		}
		for _, target := range targets {
			keys = append(keys, TargetKey(target))
		}
		return keys
	}
}
