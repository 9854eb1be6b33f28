package bmc

import (
	"context"
	"net/http"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// Inventory is the hardware of a host.
type Inventory struct {
	Processors []v1alpha1.Processor
	Storages   []v1alpha1.Storage
}

// Inventory reads the processors and the storage of a system.
func (r Reader) Inventory(ctx context.Context, of System) (Inventory, error) {
	var inventory Inventory
	err := r.conn.do(ctx, func(client *gofish.APIClient) (err error) {
		system := of.resource
		if system == nil {
			if system, err = schemas.GetComputerSystem(client, of.URI); err != nil {
				return err
			}
		}
		system.SetClient(client)
		processors, err := system.Processors()
		if err != nil {
			return err
		}
		inventory.Processors = convert(processors, describeProcessor)
		inventory.Storages, err = r.conn.readStorages(system)
		return err
	})
	return inventory, err
}

// unlessForbidden lets discovery go on without the parts that some vendors show only under a licence.
func (c *Conn) unlessForbidden(err error) error {
	if HasStatus(c.classify(err), http.StatusForbidden) {
		return nil
	}
	return err
}

func (c *Conn) readStorages(system *schemas.ComputerSystem) ([]v1alpha1.Storage, error) {
	storages, err := system.Storage()
	if err != nil {
		return nil, err
	}
	if len(storages) == 0 {
		simple, err := system.SimpleStorage()
		return convert(simple, describeSimpleStorage), err
	}
	var result []v1alpha1.Storage
	for _, storage := range storages {
		drives, err := storage.Drives()
		if err = c.unlessForbidden(err); err != nil {
			return nil, err
		}
		volumes, err := storage.Volumes()
		if err = c.unlessForbidden(err); err != nil {
			return nil, err
		}
		result = append(result, v1alpha1.Storage{
			Name:    storage.Name,
			State:   string(storage.Status.State),
			Drives:  convert(drives, describeDrive),
			Volumes: convert(volumes, describeVolume),
		})
	}
	return result, nil
}

func describeProcessor(processor *schemas.Processor) v1alpha1.Processor {
	return v1alpha1.Processor{
		ID:             processor.ID,
		Type:           string(processor.ProcessorType),
		Architecture:   string(processor.ProcessorArchitecture),
		InstructionSet: string(processor.InstructionSet),
		Manufacturer:   processor.Manufacturer,
		Model:          processor.Model,
		MaxSpeedMHz:    int32(gofish.Deref(processor.MaxSpeedMHz)),
		TotalCores:     int32(gofish.Deref(processor.TotalCores)),
		TotalThreads:   int32(gofish.Deref(processor.TotalThreads)),
	}
}

func describeDrive(drive *schemas.Drive) v1alpha1.StorageDrive {
	return v1alpha1.StorageDrive{
		Name:      drive.Name,
		MediaType: string(drive.MediaType),
		Type:      string(drive.DriveFormFactor),
		Capacity:  capacity(drive.CapacityBytes),
		Vendor:    drive.Manufacturer,
		Model:     drive.Model,
		State:     string(drive.Status.State),
	}
}

func describeVolume(volume *schemas.Volume) v1alpha1.StorageVolume {
	return v1alpha1.StorageVolume{
		Name:        volume.Name,
		Capacity:    capacity(volume.CapacityBytes),
		State:       string(volume.Status.State),
		RAIDType:    string(volume.RAIDType),
		VolumeUsage: string(volume.VolumeUsage),
	}
}

func describeSimpleStorage(storage *schemas.SimpleStorage) v1alpha1.Storage {
	return v1alpha1.Storage{
		Name:  storage.Name,
		State: string(storage.Status.State),
		Drives: convert(storage.Devices, func(device schemas.Device) v1alpha1.StorageDrive {
			return v1alpha1.StorageDrive{
				Name:     device.Name,
				Capacity: capacity(device.CapacityBytes),
				Vendor:   device.Manufacturer,
				Model:    device.Model,
				State:    string(device.Status.State),
			}
		}),
	}
}

func capacity[N int | uint](bytes *N) *resource.Quantity {
	if bytes == nil {
		return nil
	}
	return resource.NewQuantity(int64(*bytes), resource.BinarySI)
}
