package operatorprofile_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
)

const head = "apiVersion: bmclab/v1\nkind: OperatorProfile\nname: mine\n"

func loadText(t *testing.T, text string) (*operatorprofile.Profile, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "p.yaml")
	NewWithT(t).Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return operatorprofile.Load(path)
}

func TestTheBuiltInProfilesOfferWhatTheirOperatorsHave(t *testing.T) {
	g := NewWithT(t)
	offered := map[string][]string{}
	for _, name := range operatorprofile.Names() {
		profile, err := operatorprofile.Load(name)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(profile.Name).To(Equal(name))
		for _, feature := range operatorprofile.Features {
			if profile.Offers(feature.Name) {
				offered[name] = append(offered[name], feature.Name)
			}
		}
	}
	g.Expect(offered[operatorprofile.DefaultName]).To(HaveLen(len(operatorprofile.Features)))
	g.Expect(offered["metal-operator-v0.7"]).To(ConsistOf(operatorprofile.MACDatabase))
	g.Expect(offered["metal-operator-pr1072"]).To(ConsistOf(operatorprofile.MACDatabase, operatorprofile.WatchFilter))
}

func TestAProfileReplacesTheKeysOfItsBase(t *testing.T) {
	g := NewWithT(t)
	profile, err := loadText(t, head+"extends: metal-operator-pr1072\nwatchFilter: {env: {SHARD: 'is ${value}'}}\nflags: v\nsupports: example.com/raid")
	g.Expect(err).NotTo(HaveOccurred())
	var setting operatorprofile.Setting
	setting.Add(profile.WatchFilter, operatorprofile.Value, "${value}$1")
	g.Expect(setting).To(Equal(operatorprofile.Setting{Env: map[string]string{"SHARD": "is ${value}$1"}}))
	g.Expect(profile.Files).To(HaveKey("ignition.yaml"))
	g.Expect([]bool{profile.Offers("example.com/raid"), profile.Takes("--v=2"), profile.Takes("2"), profile.Takes("--event-url=x")}).
		To(Equal([]bool{true, true, true, false}))
}

func TestMetricsAreInheritedOnlyWithTheListenersThatTheyAmend(t *testing.T) {
	g := NewWithT(t)
	g.Expect(loadText(t, head+"extends: bmclab")).To(HaveField("Metrics.Args", ContainElement("--metrics-secure=false")))
	g.Expect(loadText(t, head+"extends: bmclab\nlocal: {args: --quiet}")).To(HaveField("Metrics", BeNil()))
}

func TestMistakesAreNamedWithTheirLines(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "p.yaml:1: expected one operator profile, found 0",
		"kind: Scenario":                      "p.yaml:1: not an operator profile",
		"kind: OperatorProfile\nname: a":      "apiVersion must be bmclab/v1",
		head + "watchFiltr: {}":               `p.yaml:4: unknown key "watchFiltr"`,
		head + "watchFilter: {args: --shard}": "p.yaml:4: neither args nor env has ${value}",
		head + "always: {args: '--dir=${files}'}": "p.yaml:4: ${files}: the placeholders here are ${powerTimeout}",
		head + "election: {env: {A: '${value}'}}": "p.yaml:4: ${value}: no placeholder has a meaning here",
		head + "metrics: {args: --serve}":         "p.yaml:4: neither args nor env has ${value}",
		head + "always: {env: {A=B: c}}":          `p.yaml:4: env: "A=B" is no name of a variable`,
		head + "files: {../x: y}":                 `p.yaml:4: files: "../x"`,
		head + "supports: redy-conditions":        `p.yaml:4: unknown feature "redy-conditions"`,
		head + "supports: watch-filter":           "p.yaml:4: watch-filter needs a key of its own",
		head + "extends: p.yaml":                  `p.yaml:4: extends: unknown operator profile "p.yaml"`,
	} {
		_, err := loadText(t, text)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)), text)
	}
	_, err := operatorprofile.Load("metal-operator-v07")
	NewWithT(t).Expect(err).To(MatchError(HaveSuffix(`did you mean "metal-operator-v0.7"?`)))
}
