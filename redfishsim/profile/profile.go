// Package profile describes vendors as data: what their resources are called,
// what is in them, and how their firmware behaves.
package profile

import (
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// Profile is one kind of BMC. A loaded profile is shared and never changed.
type Profile struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	// Extends names the built-in profile that this one alters.
	Extends string `yaml:"extends"`

	Manufacturer    string `yaml:"manufacturer"`
	Model           string `yaml:"model"`
	FirmwareVersion string `yaml:"firmwareVersion"`

	IDs       IDs                   `yaml:"ids"`
	Inventory Inventory             `yaml:"inventory"`
	Power     Power                 `yaml:"power"`
	Boot      Boot                  `yaml:"boot"`
	BIOS      BIOS                  `yaml:"bios"`
	Manager   Manager               `yaml:"manager"`
	Media     Media                 `yaml:"media"`
	Update    Update                `yaml:"update"`
	Events    Events                `yaml:"events"`
	Accounts  machine.AccountPolicy `yaml:"accounts"`
	Sessions  machine.SessionPolicy `yaml:"sessions"`
	Timing    machine.Timing        `yaml:"timing"`
	Protocol  Protocol              `yaml:"protocol"`

	// InstantScale is the time scale of this BMC in a fleet whose own is zero,
	// for behaviour that cannot be seen unless it takes time.
	InstantScale float64 `yaml:"instantScale"`

	// Faults act before credentials and role are checked, and Rules after. Both add
	// to those of the profile that is extended.
	Faults []fault.Spec `yaml:"faults"`
	Rules  []fault.Spec `yaml:"rules"`

	// Resources adds, alters or (with null) removes resources, by their path
	// below /redfish/v1.
	Resources map[string]document.Object `yaml:"resources"`
	// inherited is the Resources of the profiles beneath this one, oldest first.
	inherited []map[string]document.Object
}

// IDs are the last parts of the main resources' URIs.
type IDs struct {
	// System may hold <n>, which counts from 1. Without it, the systems after
	// the first get their number as a suffix.
	System  string `yaml:"system"`
	Manager string `yaml:"manager"`
	Chassis string `yaml:"chassis"`
}

// Inventory is how many of each part a system has.
type Inventory struct {
	Processors int `yaml:"processors"`
	DIMMs      int `yaml:"dimms"`
	NICs       int `yaml:"nics"`
	Drives     int `yaml:"drives"`
}

// Power is how a host is reset.
type Power struct {
	ResetTypes []machine.ResetType `yaml:"resetTypes"`
	// ActionInfo lists the reset types only in a ResetActionInfo resource.
	ActionInfo bool `yaml:"actionInfo"`
}

// Boot is how a boot override behaves.
type Boot struct {
	Targets []string `yaml:"targets"`
	// Mode is the initial BootSourceOverrideMode.
	Mode string `yaml:"mode"`
	// NeedsUEFI makes a host ignore an override whose mode is not UEFI.
	NeedsUEFI bool `yaml:"needsUEFI"`
	// DefaultsToOnce takes a PATCH that names a target, but not for how long, to
	// mean Once.
	DefaultsToOnce bool `yaml:"defaultsToOnce"`
	// Settings is the path of the system's own settings object, if it has one.
	Settings string `yaml:"settings"`
}

// Attributes maps names to attributes. Null removes an inherited one.
type Attributes map[string]*machine.Attribute

// BIOS is the host firmware.
type BIOS struct {
	Version string `yaml:"version"`
	// Registry is the id of the attribute registry.
	Registry string `yaml:"registry"`
	// Pending is the path of the settings object.
	Pending string `yaml:"pending"`
	// FullCopy makes the settings object repeat every attribute.
	FullCopy   bool     `yaml:"fullCopy"`
	ApplyTimes []string `yaml:"applyTimes"`
	// Jobs applies pending values only through a job, which a PATCH with an
	// apply time schedules.
	Jobs       bool       `yaml:"jobs"`
	Attributes Attributes `yaml:"attributes"`
	// StaticRegistry keeps the registry from showing what dependencies do, as iLO does.
	StaticRegistry bool `yaml:"staticRegistry"`
}

// Manager is the BMC's own settings.
type Manager struct {
	ResetTypes []machine.ResetType `yaml:"resetTypes"`
	// Settings is the path of the resource that holds Attributes, and Registry
	// the id of their registry.
	Settings   string     `yaml:"settings"`
	Registry   string     `yaml:"registry"`
	Attributes Attributes `yaml:"attributes"`
	// ReadOnlyKey is how that registry spells ReadOnly.
	ReadOnlyKey string `yaml:"readOnlyKey"`
}

// Media lists the ids of the virtual drives.
type Media struct {
	System  []string `yaml:"system"`
	Manager []string `yaml:"manager"`
	// PatchOnly leaves out the InsertMedia and EjectMedia actions.
	PatchOnly bool `yaml:"patchOnly"`
}

// UpdateReply is how SimpleUpdate names its task.
type UpdateReply string

// The replies to SimpleUpdate.
const (
	// ReplyTask has the task as its body, and its monitor in Location.
	ReplyTask UpdateReply = "task"
	// ReplyLocation has no body, and the task in Location.
	ReplyLocation UpdateReply = "location"
)

// Update is how firmware is installed.
type Update struct {
	Reply UpdateReply `yaml:"reply"`
	// MonitorError makes a finished monitor report success in an error object.
	MonitorError bool `yaml:"monitorError"`
	// HandOver ends the task at once, with the name of a job to poll instead.
	HandOver bool `yaml:"handOver"`
	// LosesTask forgets the task of a BMC update when the BMC restarts into it.
	LosesTask bool `yaml:"losesTask"`
	// StagedSuffix ends the inventory id of firmware that waits for a boot.
	StagedSuffix string `yaml:"stagedSuffix"`

	Policy machine.UpdatePolicy `yaml:",inline"`
	// TakesApplyTime honours an update's apply time although the action lists none.
	TakesApplyTime bool      `yaml:"takesApplyTime"`
	BIOS           Component `yaml:"bios"`
	BMC            Component `yaml:"bmc"`
	// Payload makes the task of an update name the URI that took the request.
	Payload bool `yaml:"payload"`
	// PurgesTask forgets the task of a BIOS update once it no longer runs. Its job stays, unless it failed.
	PurgesTask bool `yaml:"purgesTask"`
	// StartsNew shows the state New for the first half of an update.
	StartsNew bool `yaml:"startsNew"`
	// MonitorEndsEarly makes a monitor answer 200, not 202, while its task runs.
	MonitorEndsEarly bool `yaml:"monitorEndsEarly"`
	// VersionBlankFor is how long the BMC's version reads empty after a restart.
	VersionBlankFor time.Duration `yaml:"versionBlankFor"`
	// ImageLogin is what it takes to fetch an image from a folder called private.
	ImageLogin Login `yaml:"imageLogin"`
}

// Component is how the update of the BIOS, or of the BMC, shows.
type Component struct {
	// Task and VerifyTask name the task that writes an image, and the one that only checks it.
	Task       string `yaml:"task"`
	VerifyTask string `yaml:"verifyTask"`
	// StagedID is the inventory entry that shows a staged image, in place of the one that StagedSuffix
	// gives. If the inventory always has it, only its version changes. It is for the first system only.
	StagedID string `yaml:"stagedID"`
	// StagedName is the name of an entry that is there only while an image is staged.
	StagedName string `yaml:"stagedName"`
}

// Login is a user name and a password.
type Login struct {
	Username string `yaml:"username"`
	Password string `yaml:"password"`
}

// Events is how subscriptions behave.
type Events struct {
	// Unique refuses a second subscription with one Destination and Context.
	Unique bool `yaml:"unique"`
}

// Protocol is how the wire format varies.
type Protocol struct {
	// StrongETags leaves out the W/ prefix.
	StrongETags bool `yaml:"strongETags"`
	// SystemETag repeats a system's tag in its body.
	SystemETag bool `yaml:"systemETag"`
	// ExactETags compares If-Match to the letter, prefix and quotes included.
	ExactETags bool `yaml:"exactETags"`
	// PageSize is the most members that one reply lists; zero is all.
	PageSize int `yaml:"pageSize"`
	// BaseRegistry begins the id of every standard message.
	BaseRegistry string `yaml:"baseRegistry"`
	// ErrorCode replaces the code of every error.
	ErrorCode string `yaml:"errorCode"`
	// TerseErrors gives each message only an id and arguments.
	TerseErrors bool `yaml:"terseErrors"`
	// SessionTimeoutUnit is what SessionTimeout counts: seconds, by the standard.
	SessionTimeoutUnit time.Duration `yaml:"sessionTimeoutUnit"`
	// MaxConnections is how many connections a BMC serves at once.
	MaxConnections int `yaml:"maxConnections"`
}
