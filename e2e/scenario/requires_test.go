package scenario_test

import (
	"slices"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// whyNot loads a scenario for an operator with the profile of v0.7, whose CRDs are ours without UnmanagedServer and serverLifecycle.
func whyNot(t *testing.T, keys string) (string, error) {
	t.Helper()
	full, _ := readCRDs() // other tests check that
	var fewer []*apiextensionsv1.CustomResourceDefinition
	for _, crd := range full {
		crd = crd.DeepCopy()
		delete(crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties, "serverLifecycle")
		fewer = append(fewer, crd)
	}
	fewer = slices.DeleteFunc(fewer, func(crd *apiextensionsv1.CustomResourceDefinition) bool {
		return crd.Spec.Names.Kind == "UnmanagedServer"
	})
	profile, err := operatorprofile.Load("metal-operator-v0.7")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	loaded, err := scenario.Loader{CRDs: fewer, FullCRDs: full}.LoadFS(fstest.MapFS{"s.yaml": {Data: []byte(header + keys)}}, "dir")
	if err != nil {
		return "", err
	}
	return loaded[0].WhyNotFor(profile), nil
}

const (
	alone   = "instances: [{name: prod}]\n"
	anyStep = "\nsteps:" + ok
)

func TestAScenarioThatCannotApplySaysWhy(t *testing.T) {
	for keys, want := range map[string]string{
		alone + "requires: [mac-database, Server, Server.spec.taints.key]" + anyStep:        "^$",
		alone + "requires: ironic" + anyStep:                                                "^$",
		"instances: [{name: prod, args: [--discovery-timeout, 1s]}]" + anyStep:              "^$",
		alone + "requires: [ready-conditions, example.com/raid]" + anyStep:                  "^it requires example.com/raid and ready-conditions, which the operator profile metal-operator-v0.7 lacks$",
		"instances: [{name: prod, replicas: 2, watchFilter: a}]" + anyStep:                  "leader-election and watch-filter",
		"instances: [{name: prod, args: [--bmc-request-rate=1]}]" + anyStep:                 "the flag --bmc-request-rate,",
		alone + "steps:\n- move: {object: BMC/a, to: prod}" + ok:                            "requires move,",
		alone + "fleet: [{name: a, owner: prod, enroll: unmanaged}]" + anyStep:              "^the CRDs lack what dir/s.yaml:5 needs: .*UnmanagedServer",
		alone + "steps: [{holds: {object: BMC/a, match: {spec: {serverLifecycle: null}}}}]": `dir/s.yaml:5 needs: unknown field "serverLifecycle"`,
		alone + "requires: RAIDLayout\nsteps: [{holds: {objects: RAIDLayout, count: 0}}]":   "^it requires RAIDLayout, which the CRDs lack$",
		alone + "requires: Server.spec.taint" + anyStep:                                     `which the CRDs lack; did you mean "taints"\?$`,
		alone + "requires: Sever.spec.taints" + anyStep:                                     `which the CRDs lack; did you mean "Server"\?$`,
		alone + "requires: Server.spec.power.level" + anyStep:                               "Server.spec.power.level, which the CRDs lack",
	} {
		NewWithT(t).Expect(whyNot(t, keys)).To(MatchRegexp(want), keys)
	}
}

func TestAMistakeIsNoReasonToSkip(t *testing.T) {
	for keys, want := range map[string]string{
		alone + "steps: [{holds: {object: BMC/a, match: {spec: {serverLifecyle: null}}}}]":              `unknown field "serverLifecyle"`,
		alone + "steps: [{holds: {objects: UnmanagedServer, count: 0}}, {never: {request: {bmc: no}}}]": `unknown BMC "no"`,
		alone + "requires: watch-filtr" + anyStep:                                                       `s.yaml:5: unknown feature "watch-filtr"`,
		alone + "actors: [{name: ironic, command: [bmclab, ironic, serve]}]" + anyStep:                  "s.yaml:5: bmclab ironic needs `requires: [ironic]`",
		alone + "invariants: claim-fit" + anyStep:                                                       `s.yaml:5: unknown optional invariant "claim-fit"; did you mean "claim-fits"?`,
		alone + "steps: [{holds: {settled: 1s}}]":                                                       "settled is a subject of eventually only",
		alone + "steps: [{eventually: {settled: 30s}}]":                                                 "below within (30s)",
		alone + "steps: [{eventually: {settled: 1s, count: 1}}]":                                        "count has no meaning beside settled",
	} {
		_, err := whyNot(t, keys)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)), keys)
	}
}
