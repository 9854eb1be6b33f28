package manager

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"k8s.io/utils/clock"

	"github.com/bmclab-dev/bmclab/operator/internal/controller/biossettings"
	bmccontroller "github.com/bmclab-dev/bmclab/operator/internal/controller/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/firmware"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/server"
	"github.com/bmclab-dev/bmclab/operator/internal/macdb"
	"github.com/bmclab-dev/bmclab/operator/internal/metrics"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// Options are the operator's settings.
type Options struct {
	Scope    scope.Options
	Server   server.Options
	BIOS     biossettings.Options
	BMC      bmccontroller.Options
	Firmware firmware.Options
	Metrics  metrics.Endpoint

	IgnitionPath    string
	MACPrefixesFile string
	devices         macdb.Database

	RegistryProtocol, EventProtocol string
	RegistryPort, EventPort         int

	Protocol           string
	Insecure           bool
	SkipCertValidation bool
	CAFile             string
	KnownHostsFile     string
	RequestTimeout     time.Duration
	RequestRate        int

	Resync, MaintenanceResync, PowerPoll, ResourcePoll time.Duration
	BMCWorkers, ServerWorkers, ClaimWorkers            int
	QuietEnrolment                                     bool

	LeaderElect                               bool
	LeaseDuration, RenewDeadline, RetryPeriod time.Duration
	HealthAddress                             string

	clock          clock.PassiveClock
	environmentErr error
	// withoutEffect lists the flags of metal-operator that were given, and do nothing here.
	withoutEffect []string
}

// BindFlags registers the options as flags.
func (o *Options) BindFlags(flags *flag.FlagSet) {
	o.Scope.BindFlags(flags)
	o.Metrics.BindFlags(flags)
	o.bindFlagsWithoutEffect(flags)

	flags.StringVar(&o.Server.Namespace, "manager-namespace", "default", "The namespace of discovery boot configurations, of the maintenances that settings and updates create, and of the lease.")
	flags.StringVar(&o.Server.ProbeImage, "probe-image", "", "The container image that reports a host to the registry. Required.")
	flags.StringVar(&o.Server.ProbeOSImage, "probe-os-image", "", "The operating system image that hosts boot for discovery. Required.")
	flags.StringVar(&o.Server.RegistryURL, "registry-url", "", "Where hosts reach this instance's registry. Required, unless REGISTRY_ADDRESS is set.")
	flags.StringVar(&o.RegistryProtocol, "registry-protocol", "http", "The scheme of the URL that is built from REGISTRY_ADDRESS.")
	flags.IntVar(&o.RegistryPort, "registry-port", 10000, "The port that the registry listens on.")
	flags.StringVar(&o.IgnitionPath, "discovery-ignition-path", server.DefaultIgnitionPath, "A Go template of the discovery ignition. If the default file is missing, a built-in one is used.")
	flags.DurationVar(&o.Server.DiscoveryTimeout, "discovery-timeout", 30*time.Minute, "How long a host may take to report before discovery starts again.")
	flags.DurationVar(&o.Server.ReportMaxAge, "registry-data-max-age", 2*time.Minute, "The age past which a host's report is ignored.")
	flags.BoolVar(&o.Server.EnforceFirstBoot, "enforce-first-boot", false, "Switch a running host off to discover it.")
	flags.BoolVar(&o.Server.EnforcePowerOff, "enforce-power-off", false, "Cut the power of a host that does not shut down in time.")

	flags.DurationVar(&o.BIOS.Timeout, "bios-setting-timeout", 2*time.Hour, "How long a Server's staged BIOS values may take to come into force.")
	flags.IntVar(&o.BIOS.Retries, "default-failed-auto-retry-count", 0, "How often failed settings and updates are tried again, if they have no retryPolicy.")
	flags.DurationVar(&o.Firmware.Timeout, "firmware-timeout", 2*time.Hour, "The deadline of each phase of a firmware update, such as its task or the boot after it.")
	flags.DurationVar(&o.Firmware.Settle, "firmware-settle-time", 5*time.Minute, "How long a BMC gets to show an update whose reply was lost, or to restart into its image by itself. FIRMWARE_SETTLE_TIME sets it too.")
	if text, set := os.LookupEnv("FIRMWARE_SETTLE_TIME"); set {
		if err := flags.Set("firmware-settle-time", text); err != nil {
			o.environmentErr = fmt.Errorf("FIRMWARE_SETTLE_TIME must be a time such as 5m, not %q", text)
		}
	}

	flags.StringVar(&o.MACPrefixesFile, "mac-prefixes-file", "", "The MAC database, which says which Endpoints are BMCs and how to log in to them.")
	flags.StringVar(&o.Protocol, "protocol", "", "The scheme for a BMC that names none: http or https. If empty, --insecure decides.")
	flags.BoolVar(&o.Insecure, "insecure", true, "Without --protocol: true means http, false means https with no certificate check. Prefer --protocol.")
	flags.BoolVar(&o.SkipCertValidation, "skip-cert-validation", false, "Do not verify the certificates of BMCs.")
	flags.StringVar(&o.CAFile, "bmc-ca-file", os.Getenv("BMC_CA_FILE"), "A PEM file with the only authorities to trust for BMCs. Defaults to BMC_CA_FILE, then to the system's.")
	flags.DurationVar(&o.RequestTimeout, "bmc-request-timeout", 30*time.Second, "The deadline of each request to a BMC.")
	flags.IntVar(&o.RequestRate, "bmc-request-rate", 20, "The most requests a second to one BMC, after a burst of twice as many; 0 is no limit.")
	flags.StringVar(&o.KnownHostsFile, "bmc-ssh-known-hosts", "", "The SSH keys of BMCs. Without it or --skip-cert-validation, no BMC is restarted over SSH.")
	flags.DurationVar(&o.BMC.FailureResetDelay, "bmc-failure-reset-delay", 0, "How long a BMC with no unmanaged host may answer 5xx before it is restarted; 0 is for ever.")
	flags.DurationVar(&o.BMC.ResetWait, "bmc-reset-waiting-interval", 2*time.Minute, "How long a restarting BMC may take to go down, and to come back before its state is Error.")
	flags.DurationVar(&o.BMC.SSHTimeout, "ssh-reset-timeout", 2*time.Minute, "The deadline of a restart over SSH.")

	flags.StringVar(&o.BMC.EventURL, "event-url", "", "Where BMCs reach this instance's event receiver. Without it or EVENT_ADDRESS, they get no subscriptions.")
	flags.StringVar(&o.EventProtocol, "event-protocol", "http", "The scheme of the URL that is built from EVENT_ADDRESS.")
	flags.IntVar(&o.EventPort, "event-port", 10001, "The port that the event receiver listens on.")

	flags.DurationVar(&o.Resync, "server-resync-interval", 2*time.Minute, "How often hardware is read when nothing changes.")
	flags.DurationVar(&o.MaintenanceResync, "maintenance-resync-interval", 2*time.Minute, "How often a maintenance is looked at when nothing changes.")
	flags.DurationVar(&o.PowerPoll, "power-polling-interval", 5*time.Second, "How often a host is read while its power changes.")
	flags.DurationVar(&o.Server.PowerTimeout, "power-polling-timeout", 2*time.Minute, "How long a power request may take before it is sent again.")
	flags.DurationVar(&o.ResourcePoll, "resource-polling-interval", 5*time.Second, "How often a failing BMC, or a BIOS that awaits a boot, is read.")
	flags.BoolVar(&o.QuietEnrolment, "quiet-enrolment", false,
		"Save three API writes for each server: the events of a routine Connected and Available, and Ready on a prepared discovery configuration.")
	flags.IntVar(&o.BMCWorkers, "bmc-max-concurrent-reconciles", 256, "How many BMCs, and how many Endpoints, are worked on at once. One that waits for its BMC does not count.")
	flags.IntVar(&o.ServerWorkers, "server-max-concurrent-reconciles", 32, "How many hosts, accounts or settings of each kind are worked on at once. One that waits for its BMC does not count.")
	flags.IntVar(&o.ClaimWorkers, "server-claim-max-concurrent-reconciles", 5, "How many objects of each other kind are worked on at once.")

	flags.BoolVar(&o.LeaderElect, "leader-elect", false, "Elect one leader among the replicas of this instance.")
	flags.DurationVar(&o.LeaseDuration, "leader-elect-lease-duration", 15*time.Second, "How long the others wait for a silent leader.")
	flags.DurationVar(&o.RenewDeadline, "leader-elect-renew-deadline", 10*time.Second, "How long a leader tries to renew its lease before it gives up.")
	flags.DurationVar(&o.RetryPeriod, "leader-elect-retry-period", 2*time.Second, "The time between tries to take or renew the lease.")
	flags.StringVar(&o.HealthAddress, "health-probe-bind-address", ":8081", "The address of the health endpoints; 0 turns them off.")
}

// complete fills in what follows from other settings, and reports every problem.
func (o *Options) complete() error {
	if address := os.Getenv("REGISTRY_ADDRESS"); o.Server.RegistryURL == "" && address != "" {
		o.Server.RegistryURL = o.RegistryProtocol + "://" + net.JoinHostPort(address, strconv.Itoa(o.RegistryPort))
	}
	if address := os.Getenv("EVENT_ADDRESS"); o.BMC.EventURL == "" && address != "" {
		o.BMC.EventURL = o.EventProtocol + "://" + net.JoinHostPort(address, strconv.Itoa(o.EventPort))
	}
	o.BMC.EventURL = strings.TrimSuffix(o.BMC.EventURL, "/")
	if o.Protocol == "" && !o.Insecure {
		o.Protocol, o.SkipCertValidation = "https", true
	}
	o.clock = clock.RealClock{}
	o.BIOS.Namespace = o.Server.Namespace
	o.Firmware.Namespace, o.Firmware.Retries = o.Server.Namespace, o.BIOS.Retries
	o.Protocol = cmp.Or(o.Protocol, "http")

	problems := []error{o.environmentErr}
	var err error
	if o.Server.Ignition, err = server.ReadIgnition(o.IgnitionPath); err != nil {
		problems = append(problems, fmt.Errorf("--discovery-ignition-path: %w", err))
	}
	if o.MACPrefixesFile != "" {
		o.devices, err = macdb.Read(o.MACPrefixesFile)
		problems = append(problems, err)
	}
	require := func(ok bool, problem string) {
		if !ok {
			problems = append(problems, errors.New(problem))
		}
	}
	registry, err := url.Parse(o.Server.RegistryURL)
	require(err == nil && registry.Host != "", "--registry-url must be a URL such as http://192.0.2.1:10000, unless REGISTRY_ADDRESS is set")
	receiver, err := url.Parse(o.BMC.EventURL)
	require(o.BMC.EventURL == "" || err == nil && receiver.Host != "", "--event-url must be a URL such as http://192.0.2.1:10001")
	require(!o.LeaderElect || o.RetryPeriod > 0 && o.RetryPeriod < o.RenewDeadline && o.RenewDeadline < o.LeaseDuration,
		"--leader-elect-retry-period, --leader-elect-renew-deadline and --leader-elect-lease-duration must each be longer than the one before")
	require(o.Server.ProbeImage != "", "--probe-image is required")
	require(o.Server.ProbeOSImage != "", "--probe-os-image is required")
	require(o.Protocol == "http" || o.Protocol == "https", "--protocol must be http or https")
	require(min(o.Resync, o.PowerPoll, o.ResourcePoll, o.RequestTimeout, o.Server.PowerTimeout, o.Server.DiscoveryTimeout, o.Server.ReportMaxAge, o.BIOS.Timeout,
		o.MaintenanceResync, o.BMC.ResetWait, o.BMC.SSHTimeout, o.Firmware.Timeout, o.Firmware.Settle) > 0,
		"every interval and timeout must be above zero")
	return errors.Join(problems...)
}

// listenAddress is loopback where the registry's URL is, since no other machine could use the instance then.
func (o *Options) listenAddress(port int) string {
	var host string
	if registry, err := url.Parse(o.Server.RegistryURL); err == nil {
		if ip, err := netip.ParseAddr(registry.Hostname()); err == nil && ip.IsLoopback() {
			host = ip.String()
		}
	}
	return net.JoinHostPort(host, strconv.Itoa(port))
}
