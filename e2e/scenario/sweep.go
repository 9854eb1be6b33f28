package scenario

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// Perturbation is what happens at a [SweepPoint].
type Perturbation string

// The perturbations.
const (
	// CrashBefore and CrashAfter kill the sender of a write, which has no effect or is never answered.
	CrashBefore Perturbation = "before"
	CrashAfter  Perturbation = "after"
	// LostReply carries a write out, and resets it.
	LostReply Perturbation = "lost"
	// Conflict refuses a write to the API server with 409.
	Conflict Perturbation = "conflict"
	// WatchReleased and WatchExpired hold a watch for a while, and then deliver its events or end it with 410.
	WatchReleased Perturbation = "released"
	WatchExpired  Perturbation = "expired"
)

// SweepPoint is one way to perturb a run. It is named by what it is, and not by a time:
//
//	node/Power/2/lost                                  a write to a BMC
//	prod:update:Server/node-system-0:status:2:before   a write to the API server
//	prod:watch:Server:step-3:expired                   a watch, held from a step on
//	move:4:after                                       a write of the plugin, in a move step
//	move:4:prod:after                                  an instance that crashes at that write
//	move:4:prod:watch:Server:released                  a watch, held from that write on
type SweepPoint struct {
	// BMC and Op are set for a write to a BMC.
	BMC string
	Op  journal.Op
	// Instance and Verb are set for the API server. Target is Kind, Kind/name or Kind/namespace/name.
	Instance, Verb, Target, Subresource string
	// InMove is set for a write of the plugin, which Nth then counts. Without an Instance, the plugin itself is perturbed.
	InMove bool
	// Nth counts, from 1, the writes of that sort which no fault of the scenario takes. For a watch, it is the step, or 0 for the start.
	Nth  int
	What Perturbation
}

// Point returns the same moment as a [SweepPoint].
func (p CrashPoint) Point() SweepPoint {
	point := SweepPoint{BMC: p.BMC, Op: p.Op, Nth: p.Nth, What: CrashBefore}
	if p.After {
		point.What = CrashAfter
	}
	return point
}

// IsWatch reports whether the point holds a watch.
func (p SweepPoint) IsWatch() bool { return p.Verb == "watch" }

// IsCrash reports whether a sender is killed at the point.
func (p SweepPoint) IsCrash() bool { return p.What == CrashBefore || p.What == CrashAfter }

func (p SweepPoint) String() string {
	nth := strconv.Itoa(p.Nth)
	if p.BMC != "" {
		return strings.Join([]string{p.BMC, string(p.Op), nth, string(p.What)}, "/")
	}
	parts := []string{p.Instance, p.Verb, p.Target, p.Subresource, nth}
	if p.InMove {
		parts = []string{"move", nth, p.Instance, p.Verb, p.Target}
	} else if p.IsWatch() {
		parts[4] = "step-" + nth
	}
	return strings.Join(slices.DeleteFunc(append(parts, string(p.What)), func(part string) bool { return part == "" }), ":")
}

// MarshalText implements [encoding.TextMarshaler].
func (p SweepPoint) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

var (
	writePoint = regexp.MustCompile(`^([^:]+):(create|update|patch|delete):([A-Z]\w*(?:/[^:/]+){0,2})(?::(status|scale))?:([1-9]\d{0,8}):(before|after|lost|conflict)$`)
	movePoint  = regexp.MustCompile(`^move:([1-9]\d{0,8}):(?:(after|lost)|([^:]+):(?:(after)|(watch):([A-Z]\w*):(released)))$`)
	watchPoint = regexp.MustCompile(`^([^:]+):(watch):([A-Z]\w*)():step-(\d{1,9}):(released|expired)$`)
)

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *SweepPoint) UnmarshalText(text []byte) error {
	if written := string(text); !strings.Contains(written, ":") {
		rest, lost := strings.CutSuffix(written, "/"+string(LostReply))
		if lost {
			written = rest + "/" + string(CrashAfter)
		}
		var crash CrashPoint
		if err := crash.UnmarshalText([]byte(written)); err != nil {
			return fmt.Errorf("%w; a point may also end in /lost, or be one of the API server, such as prod:watch:Server:step-3:expired", err)
		}
		if *p = crash.Point(); lost {
			p.What = LostReply
		}
		return nil
	}
	if parts := movePoint.FindStringSubmatch(string(text)); parts != nil {
		nth, _ := strconv.Atoi(parts[1]) // it is a few digits
		*p = SweepPoint{InMove: true, Nth: nth, Instance: parts[3], Verb: parts[5], Target: parts[6], What: Perturbation(parts[2] + parts[4] + parts[7])}
		return nil
	}
	parts := writePoint.FindStringSubmatch(string(text))
	if parts == nil {
		parts = watchPoint.FindStringSubmatch(string(text))
	}
	if parts == nil {
		return errors.New("expected a point such as prod:update:Server/node-system-0:status:2:lost, prod:watch:Server:step-3:expired or move:4:after")
	}
	nth, _ := strconv.Atoi(parts[5]) // it is a few digits
	*p = SweepPoint{Instance: parts[1], Verb: parts[2], Target: parts[3], Subresource: parts[4], Nth: nth, What: Perturbation(parts[6])}
	if p.What == Conflict && p.Verb != "update" && p.Verb != "patch" {
		return fmt.Errorf("a %s is not swept for conflicts; an update or a patch is", p.Verb)
	}
	return nil
}
