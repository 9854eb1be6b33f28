package service

import "github.com/bmclab-dev/bmclab/redfishsim/machine"

// wording is something that happened, as a message of one of DMTF's registries.
type wording struct {
	id, text, severity string
	args               []string
	// origin is the URI of the system or manager that it is about.
	origin string
}

// word describes an event of a host, or of the BMC if system is [machine.ManagerLog].
func (m *Model) word(kind machine.EventKind, system int, detail string) wording {
	origin := m.manager.uri
	if system != machine.ManagerLog {
		origin = m.systems[system].uri
	}
	say := func(key, text string, args ...string) wording {
		return wording{id: "ResourceEvent.1.3." + key, text: text, severity: "OK", args: args, origin: origin}
	}
	switch kind {
	case machine.PoweredOn:
		return say("ResourcePoweredOn", "The system was powered on.", origin)
	case machine.PoweredOff:
		return say("ResourcePoweredOff", "The system was powered off.", origin)
	case machine.HostBooted:
		return say("ResourceStateChanged", "The system booted from: "+detail+".", origin, detail)
	case machine.BIOSConfigured:
		return say("ResourceChanged", "Pending BIOS settings were applied.")
	case machine.FirmwareInstalled:
		words := say("", "Firmware "+detail+" was installed.", origin, detail)
		words.id = "Update.1.0.UpdateSuccessful"
		return words
	case machine.ManagerRestarted:
		return say("ResourceStateChanged", "The BMC was restarted.", origin, "Starting")
	case machine.DefaultsRestored:
		return say("ResourceChanged", "The BMC was reset to its defaults.")
	case machine.ClockSet:
		return say("ResourceChanged", "The clock was set.")
	case machine.AccountCreated:
		return say("ResourceCreated", "The account "+detail+" was created.")
	case machine.AccountChanged:
		return say("ResourceChanged", "The account "+detail+" was changed.")
	case machine.AccountDeleted:
		return say("ResourceRemoved", "The account "+detail+" was deleted.")
	case machine.AccountLocked:
		words := say("ResourceChanged", "The account "+detail+" was locked after too many bad logins.")
		words.severity = "Warning"
		return words
	case machine.MediaInserted:
		return say("ResourceChanged", "An image was inserted in the virtual drive "+detail+".")
	case machine.MediaEjected:
		return say("ResourceChanged", "The virtual drive "+detail+" was ejected.")
	case machine.DiagnosticsCollected:
		return say("ResourceCreated", "Diagnostic data was collected.")
	case machine.ResourceCreated:
		return say("ResourceCreated", detail+" was created.")
	case machine.ResourceReplaced:
		return say("ResourceChanged", detail+" was replaced.")
	case machine.ResourceRemoved:
		return say("ResourceRemoved", detail+" was deleted.")
	case machine.TaskCompleted, machine.TestEvent: // These are only sent, and have words of their own.
	}
	return say("ResourceChanged", detail)
}
