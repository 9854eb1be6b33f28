package scenario

// keyNote is what an editor is told of a key, beyond its Go type.
type keyNote struct {
	text     string
	choices  []string
	required bool
}

func optional(text string, choices ...string) keyNote { return keyNote{text, choices, false} }
func required(text string, choices ...string) keyNote { return keyNote{text, choices, true} }

const (
	objectNote  = "Kind/name or Kind/namespace/name."
	objectsNote = "Kind/name or Kind/namespace/name, or a list of them."
	senderNote  = "An instance, or instance/replica."
	systemNote  = "Which host behind the BMC, from 0."
)

// keyNotes are by the name of a type and its key.
var keyNotes = map[string]keyNote{
	"Scenario.apiVersion":  required("The version of the format.", APIVersion),
	"Scenario.kind":        required("What the document is.", DocumentKind),
	"Scenario.name":        required("Unique among the scenarios of a run."),
	"Scenario.description": optional("The one thing that the scenario shows."),
	"Scenario.tags":        optional("For `bmclab run --tag`."),
	"Scenario.matrix":      optional("Names with lists of values. Each combination is a scenario, in which ${matrix.NAME} is its value."),
	"Scenario.grace":       optional("How long an instance may go on using a BMC that it has lost. Default: 5s."),
	"Scenario.instances":   required("The operators, each with its declared scope."),
	"Scenario.fleet":       optional("The simulated BMCs."),
	"Scenario.faults":      optional("Faults that are in place before any instance starts."),
	"Scenario.steps":       required("Each has one verb. The first that does not pass ends the scenario."),

	"Instance.name":            required("What steps and the fleet call it."),
	"Instance.watchFilter":     optional("It owns the objects with this watch-filter label. Default: those without one."),
	"Instance.labelSelector":   optional("It owns the objects that match, in place of a watch filter."),
	"Instance.expression":      optional("CEL over `object` (kind, metadata and spec) that narrows the scope."),
	"Instance.scopeAnnotation": optional("Narrows the scope to objects with this scope annotation; if empty, to those without one."),
	"Instance.networks":        optional("Those of the fleet's networks that it is attached to, or []. Default: all."),
	"Instance.replicas":        optional("Default: 1. More turns leader election on."),
	"Instance.args":            optional("Added to the flags that the lab passes."),
	"Instance.env":             optional("Added to the environment."),
	"Instance.started":         optional("False holds it back until an instance step starts it."),
	"Instance.overlay":         optional("A shipped kustomize folder that the kind backend applies unchanged. The local backend ignores it."),
	"Instance.operator":        optional("Another program for this instance."),

	"FleetEntry.name":            required("The name of the BMC and of its objects."),
	"FleetEntry.count":           optional("Makes the BMCs NAME-0, NAME-1 and so on. Without it, there is one BMC, called NAME."),
	"FleetEntry.profile":         optional("A vendor, or the path of a profile. Default: generic."),
	"FleetEntry.network":         optional("The name of its network. Default: default."),
	"FleetEntry.systems":         optional("Hosts behind each BMC. Default: 1."),
	"FleetEntry.power":           optional("On or Off (default). A running host is not discovered until it restarts, unless the instance has --enforce-first-boot.", "On", "Off"),
	"FleetEntry.biosVersion":     optional("The hosts' BIOS version, in place of the profile's."),
	"FleetEntry.firmwareVersion": optional("The BMC's firmware version, in place of the profile's."),
	"FleetEntry.bios":            optional("Values of BIOS attributes."),
	"FleetEntry.quirks":          optional("Firmware bugs, by name."),
	"FleetEntry.labels":          optional("More labels for the objects that the lab creates."),
	"FleetEntry.owner":           optional("The instance in whose scope the lab creates objects."),
	"FleetEntry.enroll":          optional("Which objects the lab creates. Default, with an owner: bmc.", enrolments...),
	"FleetEntry.unreached":       optional("True where the point is that the owner never gets to it."),

	"Step.name":       optional("For `since`, and for the reader."),
	"Step.refused":    optional("An edit that must be turned down."),
	"Step.instance":   optional("Acts on an instance's processes."),
	"Step.host":       optional("Changes a host behind the operator's back."),
	"Step.fault":      optional("Makes BMCs or the API server misbehave from now on."),
	"Step.clear":      optional("The name of a fault to take away."),
	"Step.eventually": optional("A subject that is true now, or becomes true in time."),
	"Step.holds":      optional("A subject that is true now, and stays true."),
	"Step.never":      optional("A subject that has not been true since the scenario began, nor becomes true."),

	"Edit.apply":      optional("An object, the path of a manifest, or a list of these."),
	"Edit.patch":      optional("A JSON merge patch."),
	"Edit.label":      optional("Sets or removes labels."),
	"Edit.annotate":   optional("Sets or removes annotations."),
	"Edit.delete":     optional("Deletes objects, and does not wait for finalizers."),
	"Edit.move":       optional("Runs `kubectl metal move`."),
	"Refused.message": required("Text that the refusal must contain."),
	"Patch.object":    required(objectNote),
	"Patch.merge":     required("The fields to set, which may include status. Null removes."),
	"SetKeys.object":  required(objectsNote),
	"SetKeys.set":     required("The keys to set. Null removes."),
	"Delete.object":   required(objectsNote),
	"Move.object":     required(objectNote),
	"Move.to":         required("The instance that is to own it."),

	"InstanceAction.name":    required("The instance."),
	"InstanceAction.do":      required("What to do to it.", instanceActions...),
	"InstanceAction.replica": optional("leader, a number from 0 or an alias. Default: every replica."),
	"InstanceAction.as":      optional("Gives the replica an alias."),
	"HostAction.bmc":         required("A BMC or a fleet entry."),
	"HostAction.system":      optional(systemNote),
	"HostAction.do":          optional("What to do to the host.", hostActions...),
	"HostAction.bios":        optional("Values of BIOS attributes to set."),

	"Fault.name":       required("For `clear`, and for reports."),
	"Fault.request":    optional("Which requests to BMCs it acts on. Default: all."),
	"Fault.api":        optional("In place of request: which calls to the API server it acts on. It needs `from`."),
	"Fault.expire":     optional("With api: ends the watches with 410 Gone, and discards the events that were held."),
	"Fault.for":        optional("It clears itself after this time. Default: never."),
	"Effect.headers":   optional("Set on the reply, with status or merge, or alone."),
	"Fault.skip":       optional("How many matches pass first, on each BMC or on the API server."),
	"Fault.times":      optional("How often it fires, on each BMC or on the API server. Default: always."),
	"Effect.status":    optional("Answers with this status, and carries nothing out."),
	"Effect.body":      optional("The body that goes with status."),
	"Effect.delay":     optional("Carries the request out late."),
	"Effect.drop":      optional("Resets the connection."),
	"Effect.hold":      optional("Keeps the request until the fault is cleared, then carries it out."),
	"Effect.holdReply": optional("Carries the request out, and answers when the fault is cleared."),
	"Effect.loseReply": optional("Carries the request out, then resets the connection."),
	"Effect.merge":     optional("Carries the request out, and alters the reply."),

	"Assertion.within":    optional("For eventually. Default: 30s."),
	"Assertion.for":       optional("For holds and never. Default: 0s."),
	"Assertion.since":     optional("The name of an earlier step, from whose start to judge."),
	"Assertion.object":    optional(objectNote),
	"Assertion.objects":   optional("A kind. Give all, any or count with it."),
	"Assertion.request":   optional("Requests to BMCs."),
	"Assertion.api":       optional("The instances' calls to Kubernetes."),
	"Assertion.bmc":       optional("A BMC or a fleet entry, whose own state is matched."),
	"Assertion.system":    optional(systemNote),
	"Assertion.selector":  optional("Narrows objects, as for `kubectl -l`."),
	"Assertion.all":       optional("Every one of the objects passes the tests."),
	"Assertion.any":       optional("At least one of the objects passes the tests."),
	"Assertion.count":     optional("A number, or {min, max}."),
	"Assertion.match":     optional("Values that it must have. Null means absent."),
	"Assertion.condition": optional("A condition that it must have."),
	"Assertion.expr":      optional("CEL over `object`."),
	"Assertion.exists":    optional("Whether the object exists."),
	"Count.min":           optional("Default: 0."),
	"Count.max":           optional("Default: no limit."),
	"Condition.type":      required("Such as Ready."),
	"Condition.status":    optional("True, False or Unknown."),
	"Condition.reason":    optional("The exact reason."),
	"Condition.message":   optional("A part of the message."),

	"RequestFilter.from":     optional(senderNote),
	"RequestFilter.bmc":      optional("A BMC or a fleet entry."),
	"RequestFilter.network":  optional("The network of the BMC."),
	"RequestFilter.op":       optional("What the request is for, whatever the vendor. Write is any change but to a session.", opNames()...),
	"RequestFilter.method":   optional("The HTTP method.", methods...),
	"RequestFilter.path":     optional("The path, with * for anything."),
	"RequestFilter.status":   optional("The HTTP status of the reply."),
	"RequestFilter.body":     optional("Values that its JSON body must have, as in match."),
	"RequestFilter.applied":  optional("Whether the BMC carried it out."),
	"CallFilter.from":        optional(senderNote),
	"CallFilter.verb":        optional("The Kubernetes verb.", apiVerbs...),
	"CallFilter.kind":        optional("The kind of the object."),
	"CallFilter.object":      optional(objectsNote),
	"CallFilter.selector":    optional("The label selector of a list or a watch. An empty text matches a call without one."),
	"CallFilter.subresource": optional("Such as status. An empty text matches a call on the object itself."),
	"CallFilter.foreign":     optional("Whether it reached an object outside its sender's scope."),
	"CallFilter.status":      optional("The HTTP status of the reply."),
}
