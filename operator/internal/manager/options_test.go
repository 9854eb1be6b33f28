package manager

import (
	"errors"
	"flag"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
)

func parse(t *testing.T, args ...string) Options {
	var options Options
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	options.BindFlags(flags)
	NewWithT(t).Expect(flags.Parse(args)).To(Succeed())
	return options
}

func TestEveryBadOptionIsReportedBeforeTheAPIServerIsNeeded(t *testing.T) {
	t.Setenv("REGISTRY_ADDRESS", "")
	options := parse(t, "--watch-filter=a b", "--protocol=ftp", "--bmc-ca-file=absent.pem", "--server-resync-interval=0")
	err := Run(t.Context(), options, func() (*rest.Config, error) { return nil, errors.New("asked too early") })
	for _, want := range []string{"--watch-filter", "--protocol", "--bmc-ca-file", "above zero", "--registry-url", "--probe-image", "--probe-os-image"} {
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)))
	}
}

func TestEveryFlagOfMetalOperatorIsAccepted(t *testing.T) {
	var args []string
	for value, names := range map[string]string{
		"x": `probe-image probe-os-image registry-url registry-protocol manager-namespace mac-prefixes-file discovery-ignition-path dns-record-template-path
			protocol event-url event-protocol metrics-bind-address health-probe-bind-address
			webhook-cert-path webhook-cert-name webhook-cert-key metrics-cert-path metrics-cert-name metrics-cert-key`,
		"true": "skip-cert-validation insecure enforce-first-boot enforce-power-off leader-elect metrics-secure enable-http2",
		"5":    "registry-port event-port webhook-port default-failed-auto-retry-count server-max-concurrent-reconciles server-claim-max-concurrent-reconciles",
		"2m": `bmc-failure-reset-delay discovery-timeout bios-setting-timeout registry-resync-interval server-resync-interval maintenance-resync-interval
			power-polling-timeout resource-polling-timeout registry-data-max-age bmc-reset-resync-interval bmc-reset-waiting-interval ssh-reset-timeout
			power-polling-interval resource-polling-interval registry-client-timeout`,
	} {
		for name := range strings.FieldsSeq(names) {
			args = append(args, "--"+name+"="+value)
		}
	}
	NewWithT(t).Expect(parse(t, args...).withoutEffect).To(HaveLen(len(flagsWithoutEffect)))
}

func TestSettingsThatFollowFromOthers(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("REGISTRY_ADDRESS", "2001:db8::1")
	options := parse(t, "--probe-image=a", "--probe-os-image=b", "--insecure=false")
	g.Expect(options.complete()).To(Succeed())
	g.Expect(options).To(And(
		HaveField("Server.RegistryURL", "http://[2001:db8::1]:10000"), HaveField("Protocol", "https"), HaveField("SkipCertValidation", true)))
	g.Expect(options.listenAddress(options.RegistryPort)).To(Equal(":10000"))

	options = parse(t, "--probe-image=a", "--probe-os-image=b", "--protocol=https", "--registry-url=http://127.0.0.1:10000")
	g.Expect(options.complete()).To(Succeed())
	g.Expect(options.SkipCertValidation).To(BeFalse())
	g.Expect(options.listenAddress(options.RegistryPort)).To(Equal("127.0.0.1:10000"))
}
