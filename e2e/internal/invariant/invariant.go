// Package invariant names the invariants that a scenario can ask for. The linter and the checks both need them.
package invariant

// The optional invariants.
const (
	ClaimFits            = "claim-fits"
	StatesInOrder        = "states-in-order"
	MaintenanceInTurn    = "maintenance-in-turn"
	BootPrepared         = "boot-prepared"
	WritesAskedFor       = "writes-asked-for"
	IgnoredLeftAlone     = "ignored-left-alone"
	UsersWorkKept        = "users-work-kept"
	ReadsFirst           = "reads-first"
	RecordsFirst         = "records-first"
	ForeignSecretsUnread = "foreign-secrets-unread"
	NoHammering          = "no-hammering"
)

// Optional lists them.
var Optional = []string{
	ClaimFits, StatesInOrder, MaintenanceInTurn, BootPrepared, WritesAskedFor, IgnoredLeftAlone, UsersWorkKept,
	ReadsFirst, RecordsFirst, ForeignSecretsUnread, NoHammering,
}
