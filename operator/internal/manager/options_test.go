package manager

import (
	"errors"
	"flag"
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
