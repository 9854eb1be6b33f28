package journal

import (
	"fmt"
	"slices"
)

// Op says what a request is for, in the same words for every vendor.
type Op string

// The ops. hack/docgen makes a table in docs/scenarios.md from the comments.
const (
	// Connect is a new connection, before any request on it.
	Connect Op = "Connect"
	// Read is a GET, HEAD or OPTIONS request.
	Read Op = "Read"
	// Login opens a session.
	Login Op = "Login"
	// Logout deletes a session.
	Logout Op = "Logout"
	// Power switches a host or a chassis on or off, or restarts it.
	Power Op = "Power"
	// SetBoot sets a boot override or the boot order.
	SetBoot Op = "SetBoot"
	// Media inserts, ejects or changes virtual media.
	Media Op = "Media"
	// WriteBIOS sets or resets BIOS attributes, changes a BIOS password, or changes Dell's job queue.
	WriteBIOS Op = "WriteBIOS"
	// WriteManager changes the BMC's own settings, certificates or licences.
	WriteManager Op = "WriteManager"
	// WriteAccount creates, changes or deletes an account.
	WriteAccount Op = "WriteAccount"
	// ResetManager restarts the BMC, or resets it to its defaults.
	ResetManager Op = "ResetManager"
	// Subscribe creates, changes or deletes an event subscription.
	Subscribe Op = "Subscribe"
	// Update sends a firmware image, or starts its installation.
	Update Op = "Update"
	// Write is a change that fits no other op. In a filter, it matches every op but Connect, Read, Login and Logout.
	Write Op = "Write"
)

// Ops returns every op.
func Ops() []Op {
	return []Op{
		Connect, Read, Login, Logout, Power, SetBoot, Media,
		WriteBIOS, WriteManager, WriteAccount, ResetManager, Subscribe, Update, Write,
	}
}

// Is reports whether o equals want, or want is Write and o changes something
// other than a session.
func (o Op) Is(want Op) bool {
	if want == Write {
		return o != "" && o != Connect && o != Read && o != Login && o != Logout
	}
	return o == want
}

// Validate reports an op that does not exist.
func (o Op) Validate() error {
	if !slices.Contains(Ops(), o) {
		return fmt.Errorf("unknown op %q: choose from %v", o, Ops())
	}
	return nil
}
