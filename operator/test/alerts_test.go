package test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
	"github.com/bmclab-dev/bmclab/operator/internal/version"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// shippedRules returns the spec of the PrometheusRule, which is a rule file for Prometheus.
func shippedRules(g Gomega) []byte {
	text, err := os.ReadFile("../config/monitoring/prometheusrule.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	var manifest struct{ Spec json.RawMessage }
	g.Expect(yaml.Unmarshal(text, &manifest)).To(Succeed())
	return manifest.Spec
}

func TestAlertsFireWhenTheyShould(t *testing.T) {
	if _, err := exec.LookPath("promtool"); err != nil && os.Getenv("BMCLAB_REQUIRE_PROMTOOL") != "1" {
		t.Skip("promtool is not on PATH; it comes with Prometheus")
	}
	g, dir := NewWithT(t), t.TempDir()
	cases, err := os.ReadFile("testdata/alerts.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.WriteFile(filepath.Join(dir, "alerts.yaml"), cases, 0o600)).To(Succeed())
	g.Expect(os.WriteFile(filepath.Join(dir, "rules.yaml"), shippedRules(g), 0o600)).To(Succeed())
	for _, args := range [][]string{{"check", "rules", "--lint-fatal", "rules.yaml"}, {"test", "rules", "alerts.yaml"}} {
		promtool := exec.CommandContext(t.Context(), "promtool", args...)
		promtool.Dir = dir
		output, err := promtool.CombinedOutput()
		g.Expect(err).NotTo(HaveOccurred(), "%s", output)
		g.Expect(string(output)).To(ContainSubstring("SUCCESS"))
	}
}

var (
	// seriesSelector finds the operator's metrics, each with its matchers. Recorded series have a colon.
	seriesSelector = regexp.MustCompile(`[^:\w]((?:metal|controller_runtime)_\w+)(?:\{([^}]*)\})?`)
	labelMatcher   = regexp.MustCompile(`(\w+)(!?=)("[^"]*")`)
	labelList      = regexp.MustCompile(`\b(?:by|on) \(([^)]*)\)|\$labels\.(\w+)`)
)

// seriesNeeded returns, for each use of a metric in the rules, a matcher for a line that would serve it:
// one with the labels that the rule matches, groups by, or prints.
func seriesNeeded(g Gomega) (needed []OmegaMatcher) {
	var file struct {
		Groups []struct {
			Rules []struct {
				Expr        string
				Annotations struct{ Summary, Description string }
			}
		}
	}
	g.Expect(json.Unmarshal(shippedRules(g), &file)).To(Succeed())
	for _, group := range file.Groups {
		for _, rule := range group.Rules {
			var labels []OmegaMatcher
			for _, list := range labelList.FindAllStringSubmatch(rule.Expr+rule.Annotations.Summary+rule.Annotations.Description, -1) {
				for label := range strings.SplitSeq(list[1]+list[2], ", ") {
					labels = append(labels, MatchRegexp(`[{,]%s="[^"]`, label))
				}
			}
			selectors := seriesSelector.FindAllStringSubmatch(" "+rule.Expr, -1)
			g.Expect(selectors).NotTo(BeEmpty(), "no metric of the operator in %s", rule.Expr)
			for _, selector := range selectors {
				line := append(slices.Clone(labels), HavePrefix(selector[1]+"{"))
				for _, matcher := range labelMatcher.FindAllStringSubmatch(selector[2], -1) {
					has := ContainSubstring(matcher[1] + "=" + matcher[3])
					if matcher[2] == "!=" {
						has = And(ContainSubstring(matcher[1]+"="), Not(has))
					}
					line = append(line, has)
				}
				needed = append(needed, ContainElement(And(line...)))
			}
		}
	}
	return needed
}

func TestAnInstanceServesWhatTheAlertsNeed(t *testing.T) {
	r := newRig(t)
	address := r.port().Address()
	r.start("--metrics-bind-address="+address, "--metrics-secure=false", "--resource-polling-interval=100ms", "--power-polling-interval=100ms")
	scrape := func() ([]string, error) {
		text, err := fetch("GET", "http://"+address+"/metrics", "", "")
		return strings.Split(text, "\n"), err
	}
	broken, gappy := r.id+"-broken", r.id+"-gappy"
	for _, rule := range []fault.Rule{
		{Name: "broken", Request: journal.Filter{BMCs: []string{broken}}, Effect: fault.Effect{Status: 500}},
		{Name: "gappy", Request: journal.Filter{BMCs: []string{gappy}, Paths: []string{"*/Drives/*"}}, Effect: fault.Effect{Status: 404}},
	} {
		r.Expect(r.fleet.Faults().Add(rule)).To(Succeed())
	}
	r.enrol(redfishsim.Spec{Name: broken}, "serverLifecycle: External")
	r.enrol(redfishsim.Spec{Name: gappy})
	r.create("UnmanagedServer", r.id, "spec: {bmcRef: {name: %s}}", broken)
	r.patch("UnmanagedServer", r.id, `{"metadata": {"annotations": {"`+v1alpha1.MaintenanceReadyAnnotation+`": "true"}}}`)
	r.Eventually(r.condition("Server", gappy+"-system-0", v1alpha1.ConditionInventoryComplete)).Should(ContainSubstring("404"))

	r.enrol(redfishsim.Spec{Name: r.id + "-flashed"})
	r.patch("BMC", r.id+"-flashed", `{"metadata": {"labels": {"flashed": "a"}}}`)
	r.create("BMCVersionSet", r.id, `spec: {bmcSelector: {matchLabels: {flashed: a}}, rollout: {maxFailed: 0},
		bmcVersionTemplate: {version: "2.0", image: {URI: "http://images.invalid/corrupt-2.0.bin"}}}`)

	r.Eventually(scrape).Should(And(seriesNeeded(r)...))
	isFailing := HavePrefix("metal_bmc_failing{")
	var failing []string
	r.Expect(scrape()).To(ContainElement(isFailing, &failing))
	r.Expect(failing).To(ConsistOf(HaveSuffix(`object="BMC/%s",reason="InternalServerError"} 1`, broken)))

	r.Expect(r.fleet.Faults().Clear("broken")).To(Succeed())
	r.Expect(scrape()).To(ContainElement(MatchRegexp(`^metal_moving_objects.* 0$`)))
	r.patch("UnmanagedServer", r.id, `{"metadata": {"annotations": null}}`)
	r.patch("BMC", gappy, `{"metadata": {"annotations": {"`+v1alpha1.DrainAnnotation+`": "a"}}}`)
	r.Eventually(scrape).Should(And(
		ContainElement(HavePrefix("metal_build_info{")),
		ContainElement(MatchRegexp(`^metal_moving_objects.* 1$`)),
		Not(ContainElement(Or(isFailing, HavePrefix("metal_gate_open{")))),
	))
}

func TestAnInstancePublishesItsVersion(t *testing.T) {
	r := newRig(t)
	r.start()
	r.Eventually(scope.Running).WithArguments(t.Context(), admin).
		Should(ContainElement(And(HaveField("WatchFilter", r.id), HaveField("Version", version.String()))))
}
