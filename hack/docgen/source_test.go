package main

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func generate(request string) (string, error) {
	return fill(opening + " " + request + " -->\n" + closing)
}

func TestTheTablesComeFromTheCode(t *testing.T) {
	t.Chdir("../..")
	for request, rows := range map[string][]string{
		"verbs":               {"| `apply` | Creates", "| `never` | Passes"},
		"ops":                 {"| `Login` | Opens a session. |"},
		"operations":          {"| `rotate-credentials` | Replaces"},
		"invariants always":   {"| [`no-crash`](#no-crash) | A process"},
		"invariants optional": {"| [`claim-fits`](#claim-fits) | Binding"},
		"metrics": {
			"| `metal_bmc_requests_total` | counter | `method`, `code` | Requests",
			"| `metal_bmc_request_duration_seconds` | histogram | `method` | The time",
			"| `metal_build_info` | gauge | `version` | 1 for",
			"| `metal_bmc_failing` | gauge | `object`, `reason` | 1 for",
		},
	} {
		t.Run(request, func(t *testing.T) {
			for _, row := range rows {
				NewWithT(t).Expect(generate(request)).To(ContainSubstring(row))
			}
		})
	}
}

func TestWhatHasNoDescriptionIsAnError(t *testing.T) {
	const described = "// Old is broken by a bug.\nconst Old = \"old\""
	for name, test := range map[string]struct {
		request string
		files   map[string]string
		want    string
	}{
		"an op": {
			"ops", map[string]string{"redfishsim/journal/op.go": "// The ops.\nconst (\nNew Op = \"New\"\n)"},
			"New needs a comment",
		},
		"an operation under another's comment": {
			"operations", map[string]string{"api/v1alpha1/operations.go": "const (\n// Old parks.\nOld = \"old\"\nNew = \"new\"\n)"},
			"New needs a comment",
		},
		"an invariant with no constant": {
			"invariants always", map[string]string{invariantNames: described, invariantChecks: `var invariants = []T{{invariant.Old, f}, {"new", f}}`},
			`the invariant "new" needs a constant`,
		},
		"an optional invariant with no comment": {
			"invariants optional", map[string]string{invariantNames: `const New = "new"`, invariantChecks: `var optionalInvariants = M{invariant.New: f}`},
			"New needs a comment",
		},
		"a metric with no help": {
			"metrics", map[string]string{metricsPackage + "/new.go": `var m = NewGauge(GaugeOpts{Name: "metal_new"})`},
			"metal_new needs a help text",
		},
		"a metric in an unknown form": {
			"metrics", map[string]string{metricsPackage + "/new.go": `var m = summary("metal_new", "Help.")`},
			"metal_new needs a help text",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			t.Chdir(t.TempDir())
			for path, text := range test.files {
				g.Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
				g.Expect(os.WriteFile(path, []byte("package p\n"+text), 0o644)).To(Succeed())
			}
			_, err := generate(test.request)
			g.Expect(err).To(MatchError(ContainSubstring(test.want)))
		})
	}
}
