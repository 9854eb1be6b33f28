package redfishsim

import (
	"crypto/tls"
	"errors"
	"log/slog"
	"net/netip"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/clock"
)

// DefaultClientTimeout is the default of [Options.ClientTimeout].
const DefaultClientTimeout = 30 * time.Second

// Options apply to a whole fleet. The zero value is an instant fleet over HTTPS.
type Options struct {
	// Seed decides identities and the draws of faults that have a probability.
	Seed int64
	// PlainHTTP turns TLS off.
	PlainHTTP bool
	// Certificate is served in place of a generated one.
	Certificate *tls.Certificate
	// Hosts are further names and IP addresses that the generated certificate is
	// valid for, beside loopback and the addresses of the first BMCs.
	Hosts []string

	// TimeScale multiplies how long transitions take: 0 is instant and 1 lifelike.
	// It leaves alone the delays of faults, session timeouts and lockouts.
	TimeScale float64
	// Clock drives transitions, timeouts and delays; the default is real time.
	// The journal always uses real time.
	Clock clock.Clock
	// ClientTimeout is how long a client may take to send a request, and to
	// read a reply, in real time.
	ClientTimeout time.Duration

	// JournalLimit is how many entries are kept: zero means
	// [journal.DefaultLimit], and a negative number all of them.
	JournalLimit int
	// KeepCredentials has the fleet remember every password and token that it sees, for [Fleet.Credentials].
	KeepCredentials bool
	// DetailedJournal fills in the Took and Reset of journal entries. Without it, entries of equal runs differ only in their Time.
	DetailedJournal bool
	// EventNetworks are where events may be delivered, beside loopback.
	EventNetworks []netip.Prefix
	// Logger is told of undelivered events, failed handshakes, and the
	// files of a mockup that are not JSON. The default discards.
	Logger *slog.Logger

	// Identify names the sender of a connection, or returns "" if it cannot. It
	// is called once per connection as soon as it is accepted, before any byte is
	// read or written, and concurrently. The default is the remote IP address.
	Identify func(local, remote netip.AddrPort) string
	// Admit blocks a connection by returning false. It is journalled as Blocked,
	// and so is its first request, which no fault sees and which is not carried
	// out. The connection is then reset.
	Admit func(sender, bmc string) bool
	// OnBoot is called every time a host boots. It may call into the fleet,
	// except to close it or to remove that BMC.
	OnBoot func(Boot)
	// OnChange is called after every change of a BMC's [State], in order for each
	// BMC, and before the request that caused it is answered. It must not call
	// into the fleet.
	OnChange func(bmc string, state State)
}

// Boot is one host booting.
type Boot struct {
	BMC    string
	System int
	// URI, UUID and MAC are the host's.
	URI, UUID, MAC string
	// HidesUUID means that Redfish shows no UUID for the host, so clients know it by its URI.
	HidesUUID bool
	// Network is true if it booted by PXE or HTTP.
	Network bool
}

func (o Options) withDefaults() (Options, error) {
	if !(o.TimeScale >= 0 && o.TimeScale <= 1000) {
		return o, errors.New("the time scale must be from 0 (instant) to 1000; 1 is lifelike")
	}
	if o.ClientTimeout < 0 {
		return o, errors.New("the client timeout cannot be negative")
	}
	if o.ClientTimeout == 0 {
		o.ClientTimeout = DefaultClientTimeout
	}
	if o.Clock == nil {
		o.Clock = clock.Wall{}
	}
	if o.Logger == nil {
		o.Logger = slog.New(slog.DiscardHandler)
	}
	if o.Identify == nil {
		o.Identify = func(_, remote netip.AddrPort) string { return remote.Addr().String() }
	}
	if o.Admit == nil {
		o.Admit = func(string, string) bool { return true }
	}
	return o, nil
}
