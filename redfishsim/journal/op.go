package journal

import (
	"fmt"
	"slices"
)

// Op says what a request is for, in the same words for every vendor.
type Op string

// The ops. A request that changes something and fits no other op is a Write.
const (
	Connect      Op = "Connect"
	Read         Op = "Read"
	Login        Op = "Login"
	Logout       Op = "Logout"
	Power        Op = "Power"
	SetBoot      Op = "SetBoot"
	Media        Op = "Media"
	WriteBIOS    Op = "WriteBIOS"
	WriteManager Op = "WriteManager"
	WriteAccount Op = "WriteAccount"
	ResetManager Op = "ResetManager"
	Subscribe    Op = "Subscribe"
	Update       Op = "Update"
	Write        Op = "Write"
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
