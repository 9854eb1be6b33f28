package firmware

import (
	"slices"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
)

// update is a BIOSVersion or a BMCVersion, as a pass sees either.
type update struct {
	object       lifecycle.Object
	spec         *v1alpha1.FirmwareTemplate
	status       *v1alpha1.FirmwareStatus
	finalizer    string
	maintenances lifecycle.MaintenanceFields
}

func ofBIOS(object *v1alpha1.BIOSVersion) update {
	spec := &object.Spec
	return update{
		object: object, spec: &spec.FirmwareTemplate, status: &object.Status, finalizer: v1alpha1.BIOSVersionFinalizer,
		maintenances: maintenanceOf(object),
	}
}

// maintenanceOf ignores a maintenance that is named for an unmanaged host, so that nothing leads to any power.
func maintenanceOf(object *v1alpha1.BIOSVersion) lifecycle.MaintenanceFields {
	fields := lifecycle.OneMaintenance(object, object.Spec.ServerMaintenancePolicy, &object.Spec.ServerMaintenanceRef)
	if object.Spec.ServerRef == nil {
		fields.Named = nil
	}
	return fields
}

func ofBMC(object *v1alpha1.BMCVersion) update {
	spec := &object.Spec
	return update{
		object: object, spec: &spec.FirmwareTemplate, status: &object.Status, finalizer: v1alpha1.BMCVersionFinalizer,
		maintenances: lifecycle.MaintenanceFields{
			Named: slices.Clone(spec.ServerMaintenanceRefs), Policy: spec.ServerMaintenancePolicy, OwnName: lifecycle.HashedNames("bmc-version", object),
			Unname: func(maintenance *v1alpha1.ServerMaintenance) {
				spec.ServerMaintenanceRefs = slices.DeleteFunc(spec.ServerMaintenanceRefs, func(ref v1alpha1.NamespacedReference) bool {
					return ref.Names(maintenance)
				})
			},
		},
	}
}
