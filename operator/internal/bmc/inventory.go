package bmc

import (
	"context"
	"errors"
	"fmt"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// Inventory is the hardware of a host, as far as it can be read.
type Inventory struct {
	Processors []v1alpha1.Processor
	Storages   []v1alpha1.Storage
	// Gap describes the first part that could not be read, if any.
	Gap string
}

// Inventory reads the processors and the storage of a system. A part that fails is left out, unless it is worth waiting for.
func (r Reader) Inventory(ctx context.Context, of System) (Inventory, error) {
	var inventory Inventory
	err := r.conn.do(ctx, func(client *gofish.APIClient) error {
		reader := &partReader{expander: r.conn.newExpander(client)}
		inventory = Inventory{
			Processors: readParts(reader, reader.members(of.links.Processors, 1), describeProcessor),
			Storages:   readParts(reader, reader.members(of.links.Storage, 2), reader.describeStorage),
		}
		if len(inventory.Storages) == 0 {
			inventory.Storages = readParts(reader, reader.members(of.links.SimpleStorage, 1), describeSimpleStorage)
		}
		switch {
		case reader.fatal != nil:
			return reader.fatal
		case reader.failure == nil:
			delete(r.conn.backoff, inventoryID(of))
		case r.conn.isWorthWaitingFor(inventoryID(of), reader.failure, 0):
			return reader.failure
		}
		inventory.Gap = reader.gap
		return nil
	})
	return inventory, err
}

// IsInventoryDue reports whether the back-off after an inventory with a gap is over.
func (r Reader) IsInventoryDue(ctx context.Context, of System) (due bool, err error) {
	err = r.conn.do(ctx, func(*gofish.APIClient) error {
		_, waiting := r.conn.backoff.waiting(inventoryID(of))
		due = !waiting
		return nil
	})
	return due, err
}

func inventoryID(of System) requestID { return idOf(context.Background(), of.URI, "inventory") }

// partReader reads the optional parts of a system, and notes what fails.
type partReader struct {
	*expander
	// gap describes the first failure. failure is the first that may pass, or else the first of all.
	gap     string
	failure *Error
	// fatal is a failure that is not the part's, such as an expired session.
	fatal   error
	stopped bool
}

func (r *partReader) note(uri string, err error) {
	err = r.conn.classify(err)
	r.stopped = r.conn.endsListing(err)
	failure, ok := errors.AsType[*Error](err)
	if !ok || isUnauthorized(err) {
		r.fatal = err
		return
	}
	if r.failure == nil {
		r.gap = fmt.Sprintf("%s cannot be read: %s", clip(uri), failure.Message)
	}
	if r.failure == nil || r.failure.Refused() || failure.timedOut {
		r.failure = failure
	}
}

// members lists a collection, and asks for so many levels below it in the same request.
func (r *partReader) members(collection schemas.Link, levels int) []string {
	if r.stopped {
		return nil
	}
	links, err := followPages(collection, func(uri string, page *collectionPage) error {
		return readExpanded(r.expander, uri, levels, page)
	})
	if err != nil {
		r.note(collection.String(), err)
	}
	return links
}

func readParts[Resource, Part any](r *partReader, links []string, describe func(*Resource) Part) (parts []Part) {
	for _, link := range links {
		if r.stopped {
			break
		}
		resource := new(Resource)
		if err := readExpanded(r.expander, link, 0, resource); err != nil {
			r.note(link, err)
		} else {
			parts = append(parts, describe(resource))
		}
	}
	return parts
}

// storageResource has the links of a Storage that gofish keeps to itself.
type storageResource struct {
	URI     string `json:"@odata.id"`
	Name    string
	Status  struct{ State string }
	Drives  schemas.Links
	Volumes schemas.Link
}

func (r *partReader) describeStorage(storage *storageResource) v1alpha1.Storage {
	drives := appendNew(nil, storage.Drives[:min(len(storage.Drives), maxMembers)])
	r.expandDrives(storage.URI, drives)
	return v1alpha1.Storage{
		Name:    clip(storage.Name),
		State:   clip(storage.Status.State),
		Drives:  readParts(r, drives, describeDrive),
		Volumes: readParts(r, r.members(storage.Volumes, 1), describeVolume),
	}
}

// expandDrives gets the drives of a controller in one request, on a BMC that expands only one level at a time.
// After a failure they are read one by one, so only one that concerns the whole BMC counts.
func (r *partReader) expandDrives(controller string, drives []string) {
	if r.stopped || len(drives) < 2 || r.held[drives[0]] != nil || controller == "" || !r.canExpand(controller) {
		return
	}
	if _, err := r.fetch(controller, 1); r.conn.endsListing(err) {
		r.note(controller, err)
	}
}

func describeProcessor(processor *schemas.Processor) v1alpha1.Processor {
	return v1alpha1.Processor{
		ID:             clip(processor.ID),
		Type:           clip(processor.ProcessorType),
		Architecture:   clip(processor.ProcessorArchitecture),
		InstructionSet: clip(processor.InstructionSet),
		Manufacturer:   clip(processor.Manufacturer),
		Model:          clip(processor.Model),
		MaxSpeedMHz:    int32(gofish.Deref(processor.MaxSpeedMHz)),
		TotalCores:     int32(gofish.Deref(processor.TotalCores)),
		TotalThreads:   int32(gofish.Deref(processor.TotalThreads)),
	}
}

func describeDrive(drive *schemas.Drive) v1alpha1.StorageDrive {
	return v1alpha1.StorageDrive{
		Name:      clip(drive.Name),
		MediaType: clip(drive.MediaType),
		Type:      clip(drive.DriveFormFactor),
		Capacity:  capacity(drive.CapacityBytes),
		Vendor:    clip(drive.Manufacturer),
		Model:     clip(drive.Model),
		State:     clip(drive.Status.State),
	}
}

func describeVolume(volume *schemas.Volume) v1alpha1.StorageVolume {
	return v1alpha1.StorageVolume{
		Name:        clip(volume.Name),
		Capacity:    capacity(volume.CapacityBytes),
		State:       clip(volume.Status.State),
		RAIDType:    clip(volume.RAIDType),
		VolumeUsage: clip(volume.VolumeUsage),
	}
}

func describeSimpleStorage(storage *schemas.SimpleStorage) v1alpha1.Storage {
	return v1alpha1.Storage{
		Name:  clip(storage.Name),
		State: clip(storage.Status.State),
		Drives: convert(storage.Devices[:min(len(storage.Devices), maxMembers)], func(device schemas.Device) v1alpha1.StorageDrive {
			return v1alpha1.StorageDrive{
				Name:     clip(device.Name),
				Capacity: capacity(device.CapacityBytes),
				Vendor:   clip(device.Manufacturer),
				Model:    clip(device.Model),
				State:    clip(device.Status.State),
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
