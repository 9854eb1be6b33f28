package v1alpha1

import "k8s.io/apimachinery/pkg/api/resource"

// Processor is one processor of a host.
type Processor struct {
	// ID is the Redfish identifier.
	ID string `json:"id"`
	// Type is CPU, GPU or the like.
	// +optional
	Type string `json:"type,omitempty"`
	// Architecture is x86, ARM or the like.
	// +optional
	Architecture string `json:"architecture,omitempty"`
	// InstructionSet is x86-64, ARM-A64 or the like.
	// +optional
	InstructionSet string `json:"instructionSet,omitempty"`
	// Manufacturer is the maker.
	// +optional
	Manufacturer string `json:"manufacturer,omitempty"`
	// Model is the product name.
	// +optional
	Model string `json:"model,omitempty"`
	// MaxSpeedMHz is the highest clock speed.
	// +optional
	MaxSpeedMHz int32 `json:"maxSpeedMHz,omitempty"`
	// TotalCores is the number of cores.
	// +optional
	TotalCores int32 `json:"totalCores,omitempty"`
	// TotalThreads is the number of hardware threads.
	// +optional
	TotalThreads int32 `json:"totalThreads,omitempty"`
}

// Storage is one storage subsystem of a host.
type Storage struct {
	// Name is the Redfish name.
	// +optional
	Name string `json:"name,omitempty"`
	// State is the Redfish state, such as Enabled.
	// +optional
	State string `json:"state,omitempty"`
	// Drives lists the physical drives.
	// +optional
	Drives []StorageDrive `json:"drives,omitempty"`
	// Volumes lists the logical volumes.
	// +optional
	Volumes []StorageVolume `json:"volumes,omitempty"`
}

// StorageDrive is one physical drive.
type StorageDrive struct {
	// Name is the Redfish name.
	// +optional
	Name string `json:"name,omitempty"`
	// MediaType is HDD or SSD.
	// +optional
	MediaType string `json:"mediaType,omitempty"`
	// Type is the form factor.
	// +optional
	Type string `json:"type,omitempty"`
	// Capacity is the size in bytes.
	// +optional
	Capacity *resource.Quantity `json:"capacity,omitempty"`
	// Vendor is the maker.
	// +optional
	Vendor string `json:"vendor,omitempty"`
	// Model is the product name.
	// +optional
	Model string `json:"model,omitempty"`
	// State is the Redfish state, such as Enabled.
	// +optional
	State string `json:"state,omitempty"`
}

// StorageVolume is one logical volume.
type StorageVolume struct {
	// Name is the Redfish name.
	// +optional
	Name string `json:"name,omitempty"`
	// Capacity is the size in bytes.
	// +optional
	Capacity *resource.Quantity `json:"capacity,omitempty"`
	// State is the Redfish state, such as Enabled.
	// +optional
	State string `json:"state,omitempty"`
	// RAIDType is the RAID level.
	// +optional
	RAIDType string `json:"raidType,omitempty"`
	// VolumeUsage is what the volume is meant for.
	// +optional
	VolumeUsage string `json:"volumeUsage,omitempty"`
}

// NetworkInterface is one interface of a host.
type NetworkInterface struct {
	// Name is the operating system's name for the interface.
	Name string `json:"name"`
	// MACAddress is the hardware address.
	MACAddress string `json:"macAddress"`
	// IPs lists the addresses.
	// +optional
	IPs []string `json:"ips,omitempty"`
	// IP is the address that an older probe reported. Prefer ips.
	// +optional
	IP string `json:"ip,omitempty"`
	// CarrierStatus is the link state, such as up.
	// +optional
	CarrierStatus string `json:"carrierStatus,omitempty"`
	// Neighbors lists what LLDP saw on the link.
	// +optional
	Neighbors []LLDPNeighbor `json:"neighbors,omitempty"`
}

// LLDPNeighbor is a device at the other end of a link.
type LLDPNeighbor struct {
	// MACAddress is the neighbor's chassis identifier.
	// +optional
	MACAddress string `json:"macAddress,omitempty"`
	// PortID is the neighbor's port.
	// +optional
	PortID string `json:"portID,omitempty"`
	// PortDescription describes that port.
	// +optional
	PortDescription string `json:"portDescription,omitempty"`
	// SystemName is the neighbor's name.
	// +optional
	SystemName string `json:"systemName,omitempty"`
	// SystemDescription describes the neighbor.
	// +optional
	SystemDescription string `json:"systemDescription,omitempty"`
}
