// Package agent is the kind lab's hand inside its containers. On a BMC network it runs the simulator.
// On a worker it steers pods, and records attempts on the networks that the worker is not attached to.
//
// The lab speaks HTTP/2 to it over standard input and output. So it needs no port or token,
// is reachable where containers are not, and ends when the lab does.
package agent

import (
	"net/netip"
	"syscall"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// BeaconPort is where a simulator's agent accepts connections, so that a probe leaves nothing in a journal.
const BeaconPort = 9

// Method is a call to an agent, with the types of its request and reply.
type Method[Request, Reply any] string

// Nothing is an empty request or reply.
type Nothing struct{}

// The methods of every agent. Other paths lead to the fleet's control API.
const (
	// StartFleet replaces the fleet and the addresses from before.
	StartFleet Method[FleetPlan, StartedFleet] = "/fleet/start"
	Observe    Method[Cursor, Observation]     = "/fleet/observe"
	// AwaitBoots returns the boots after the first so many, once there are any.
	AwaitBoots  Method[int, []redfishsim.Boot] = "/fleet/boots"
	AddFault    Method[fault.Rule, Nothing]    = "/fleet/fault"
	HasPassword Method[Login, bool]            = "/fleet/password"
)

// The methods for a worker.
const (
	// Isolate ends the last scenario's source addresses, and leaves the node no route
	// into a range but those of the networks that it is attached to.
	Isolate Method[netip.Prefix, Nothing] = "/node/isolate"
	// Probe returns the addresses whose beacon answers.
	Probe     Method[[]netip.Addr, []netip.Addr] = "/node/probe"
	NamePod   Method[Pod, Nothing]               = "/node/pod"
	WriteFile Method[File, Nothing]              = "/node/file"
	Signal    Method[Signalling, Nothing]        = "/node/signal"
	// Hold gives the node the addresses of some decoys, or takes them away. The decoys go on listening.
	Hold Method[Holding, Nothing] = "/node/hold"
	// Divert has the connections that pods make to a service wait for [Diverted]. The zero address ends that.
	Divert Method[netip.AddrPort, Nothing] = "/node/divert"
	// Post sends JSON from the node, as a booted host would.
	Post Method[Posting, Nothing] = "/node/post"
	// Scrape fetches the metrics of a pod on the node.
	Scrape Method[netip.AddrPort, []byte] = "/node/scrape"
)

// FleetPlan is a fleet to serve. The container takes the address of each BMC.
type FleetPlan struct {
	Seed      int64
	TimeScale float64
	Specs     []redfishsim.Spec
	// Networks has the network that each BMC starts on.
	Networks map[string]string
	// Captures has a .tar.gz for each Mockup of the specs.
	Captures map[string][]byte
	// Senders names source addresses, and Otherwise all the rest.
	Senders   map[netip.Addr]string
	Otherwise string
	// Decoys record a connection and its first request, and then reset it.
	Decoys bool
}

// StartedFleet is what a fleet's clients need to know.
type StartedFleet struct {
	CertificatePEM []byte
	BMCs           []Identity
}

// Identity is what the seed gave a BMC. UUID is its first system's.
type Identity struct{ Name, Username, MAC, UUID string }

// Cursor says how much of the evidence the caller has for good.
type Cursor struct {
	Entries, States, Credentials int
	// AllGone asks that every connection be read to its end first.
	AllGone bool
	// Forget, if set, lets the agent drop the entries from before it, and the states that the caller has.
	Forget time.Time
}

// Observation is the evidence after a cursor.
type Observation struct {
	Entries     []journal.Entry
	States      []StateChange
	Fired       map[string]int
	Rules       []fault.Report
	Credentials []redfishsim.Credential
	// ProfileFired is set only with AllGone.
	ProfileFired map[string]map[string]int
	// Gap says why the journal may be behind.
	Gap string
}

// StateChange is the state of a BMC after a change.
type StateChange struct {
	BMC   string
	Time  time.Time
	State redfishsim.State
}

// Login is a guess at an account's password.
type Login struct{ BMC, User, Password string }

// Pod tells one replica's traffic from that of the others on its node.
type Pod struct {
	Sender  string
	Address netip.Addr
	// Sources are the addresses that it sends from, each with the length of its network.
	Sources []netip.Prefix
}

// Holding says whether some addresses are to be the node's own.
type Holding struct {
	Addresses []netip.Addr
	Held      bool
}

// File is a file on the node that anyone may read.
type File struct {
	Path    string
	Content []byte
}

// Order is a signal by name, since the numbers differ between the lab's system and the node's.
type Order string

// The orders.
const (
	Terminate Order = "terminate"
	Kill      Order = "kill"
	Pause     Order = "pause"
	Resume    Order = "resume"
)

var signals = map[Order]syscall.Signal{Terminate: syscall.SIGTERM, Kill: syscall.SIGKILL, Pause: syscall.SIGSTOP, Resume: syscall.SIGCONT}

// Signalling is an order to every process of a container.
type Signalling struct {
	ContainerID string
	Order       Order
}

// Posting is a request with a JSON body.
type Posting struct {
	URL  string
	Body []byte
}
