package scenario

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// CrashPoint is a moment at which the sender of a write is killed, written BMC/OP/N/before or BMC/OP/N/after.
type CrashPoint struct {
	BMC string
	Op  journal.Op
	// Nth counts, from 1, the BMC's requests of that op which no fault of the scenario takes.
	Nth int
	// After means that the write takes effect, but is never answered. Otherwise it has none.
	After bool
}

func (p CrashPoint) String() string {
	moment := "before"
	if p.After {
		moment = "after"
	}
	return fmt.Sprintf("%s/%s/%d/%s", p.BMC, p.Op, p.Nth, moment)
}

// MarshalText implements [encoding.TextMarshaler].
func (p CrashPoint) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *CrashPoint) UnmarshalText(text []byte) error {
	parts := strings.Split(string(text), "/")
	if len(parts) != 4 || parts[3] != "before" && parts[3] != "after" {
		return errors.New("expected BMC/OP/N/before or BMC/OP/N/after, such as node/Power/1/after")
	}
	nth, err := strconv.Atoi(parts[2])
	if err != nil || nth < 1 {
		return fmt.Errorf("%q is not a number from 1", parts[2])
	}
	*p = CrashPoint{BMC: parts[0], Op: journal.Op(parts[1]), Nth: nth, After: parts[3] == "after"}
	if err := p.Op.Validate(); err != nil {
		return err
	}
	if !p.Op.Is(journal.Write) {
		return fmt.Errorf("%s is not a write", p.Op)
	}
	return nil
}
