// Package invariant names and describes the invariants. The linter and the checks both need the names.
// hack/docgen makes the tables of docs/invariants.md from the comments.
package invariant

// The invariants that every scenario is judged by.
const (
	// BMCIsolation is broken by an attempt to reach a BMC that is not in the sender's scope.
	BMCIsolation = "bmc-isolation"
	// DrainKept is broken by a request to a BMC that is drained for a move to another instance.
	DrainKept = "drain-kept"
	// APIIsolation is broken by a write to a Kubernetes object that is not in the writer's scope.
	APIIsolation = "api-isolation"
	// UnmanagedHandsOff is broken by a write to an unmanaged host or its BMC, other than the few allowed ones.
	UnmanagedHandsOff = "unmanaged-hands-off"
	// MaintenanceGate is broken by a BIOS write or a firmware update while the gate of an unmanaged host is closed.
	MaintenanceGate = "maintenance-gate"
	// SingleBinding is broken by two claims bound to one Server, one claim bound to two Servers, or a binding across
	// scopes.
	SingleBinding = "single-binding"
	// TenantUndisturbed is broken by a shutdown, a restart or a boot override of a claimed host that no user allowed.
	TenantUndisturbed = "tenant-undisturbed"
	// FlashedOnce is broken by a second update of a BIOS or a BMC that no user or retry policy allowed.
	FlashedOnce = "flashed-once"
	// FlashUndisturbed is broken by a request that could interrupt a firmware image while it is being written.
	FlashUndisturbed = "flash-undisturbed"
	// CredentialsHeld is broken by a BMCUser's account that ends up with a password which no BMCSecret holds.
	CredentialsHeld = "credentials-held"
	// SecretsKept is broken by a password or a token that leaks into a log, an event, an object or another BMC.
	SecretsKept = "secrets-kept"
	// NoSessionLeak is broken by a BMC session that a process leaves open when it is asked to stop.
	NoSessionLeak = "no-session-leak"
	// NoCrash is broken by a process that exits by itself, or does not stop cleanly on SIGTERM.
	NoCrash = "no-crash"
)

// The optional invariants, which a scenario can ask for.
const (
	// ClaimFits is broken by binding a Server that is not free, or that does not fit the claim.
	ClaimFits = "claim-fits"
	// StatesInOrder is broken by giving a Server, a claim or a maintenance a state before that state is true.
	StatesInOrder = "states-in-order"
	// MaintenanceInTurn is broken by giving a Server to a maintenance out of turn.
	MaintenanceInTurn = "maintenance-in-turn"
	// BootPrepared is broken by starting a host before its boot configuration is Ready, or from the wrong source.
	BootPrepared = "boot-prepared"
	// WritesAskedFor is broken by a write to a BMC that no object asks for, or that comes too early.
	WritesAskedFor = "writes-asked-for"
	// IgnoredLeftAlone is broken by work on an object that is ignored or being moved, or on a parked host.
	IgnoredLeftAlone = "ignored-left-alone"
	// UsersWorkKept is broken by an instance that undoes what a user made, or edits work that is in progress.
	UsersWorkKept = "users-work-kept"
	// ReadsFirst is broken by a step that cannot be undone, and that was decided from the cache alone.
	ReadsFirst = "reads-first"
	// RecordsFirst is broken by an action that was not recorded first, so that a crash could repeat it or lose track of
	// it.
	RecordsFirst = "records-first"
	// ForeignSecretsUnread is broken by a read of a BMCSecret that is not in the reader's scope.
	ForeignSecretsUnread = "foreign-secrets-unread"
	// NoHammering is broken by repeating a write, or a refused login, with no back-off.
	NoHammering = "no-hammering"
)

// Optional lists the optional invariants.
var Optional = []string{
	ClaimFits, StatesInOrder, MaintenanceInTurn, BootPrepared, WritesAskedFor, IgnoredLeftAlone, UsersWorkKept,
	ReadsFirst, RecordsFirst, ForeignSecretsUnread, NoHammering,
}
