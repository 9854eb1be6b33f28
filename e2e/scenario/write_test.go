package scenario_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/cel-go/cel"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/control"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
	"github.com/bmclab-dev/bmclab/scenarios"
)

// sameMeaning compares steps apart from where and how they were written.
var sameMeaning = cmp.Options{
	cmpopts.IgnoreTypes(yamlfile.Position{}, &yaml.Node{}), cmpopts.IgnoreUnexported(scenario.Step{}),
	cmpopts.IgnoreFields(scenario.Step{}, "Title", "File", "Origin"), cmpopts.IgnoreInterfaces(struct{ cel.Program }{}),
	cmp.FilterPath(func(path cmp.Path) bool { return path.Last().Type() == reflect.TypeFor[labels.Selector]() }, cmp.Ignore()),
}

func TestEveryBundledStepCanBeWrittenAndReadBack(t *testing.T) {
	g := NewWithT(t)
	bundled, loadErr := e2e.Load("")
	crds, crdErr := readCRDs()
	g.Expect([]error{loadErr, crdErr}).To(HaveEach(Succeed()))
	folder, byName := fstest.MapFS{}, map[string]*scenario.Scenario{}
	for _, s := range bundled {
		name := strings.TrimPrefix(s.File, "scenarios/")
		text, err := fs.ReadFile(scenarios.FS, name)
		g.Expect(err).NotTo(HaveOccurred())
		if head, _, _ := strings.Cut(string(text), "\nsteps:"); !strings.Contains(head, "matrix:") && !strings.Contains(string(text), "\n---") {
			written, err := yaml.Marshal(map[string][]scenario.Step{"steps": s.Steps})
			g.Expect(err).NotTo(HaveOccurred())
			folder[name], byName[s.Name] = &fstest.MapFile{Data: fmt.Appendf(nil, "%s\n%s", head, written)}, s
			for _, entry := range s.Fleet {
				if profile := strings.TrimPrefix(entry.Profile, "scenarios/"); scenario.IsYAML(profile) {
					text, err := fs.ReadFile(scenarios.FS, profile)
					g.Expect(err).NotTo(HaveOccurred())
					folder[profile] = &fstest.MapFile{Data: text}
				}
			}
		}
	}
	again, err := scenario.Loader{CRDs: crds}.LoadFS(folder, "scenarios")
	g.Expect(len(again), err).To(BeNumerically(">", 200))
	for _, s := range again {
		g.Expect(cmp.Diff(byName[s.Name].Steps, s.Steps, sameMeaning)).To(BeEmpty(), s.Name)
	}
}

func TestStepsThatAreMadeInGoAreWrittenAsAnAuthorWould(t *testing.T) {
	g := NewWithT(t)
	server := scenario.Kind{Name: "Server"}
	written, err := yaml.Marshal([]scenario.Step{
		{Name: "cut", Hardware: &scenario.HardwareAction{BMC: []string{"far"}, Change: control.HardwareChange{Do: control.Unplug}}},
		{Host: &scenario.HostAction{BMC: "rack", Do: scenario.DoReboot}},
		{Fault: &scenario.Fault{Name: "slow", Request: scenario.RequestFilter{Op: []journal.Op{journal.Power}}, Effect: fault.Effect{Delay: time.Second}}},
		{Edit: scenario.Edit{Patch: &scenario.Patch{Selection: scenario.Selection{Kind: &server}, Merge: map[string]any{"spec": map[string]any{"power": nil}}}}},
		{Holds: &scenario.Assertion{Objects: &server, Count: &scenario.Count{Max: new(0)}, Since: "cut"}},
	})
	g.Expect(string(written), err).To(Equal(`- name: cut
  hardware: {bmc: far, do: unplug}
- host: {bmc: rack, do: reboot}
- fault: {name: slow, request: {op: Power}, delay: 1s}
- patch: {objects: Server, merge: {spec: {power: null}}}
- holds: {since: cut, objects: Server, count: 0}
`))
	g.Expect(load(t, "s.yaml", lab+string(written))).To(HaveLen(1))
}

func TestAnyTextSurvivesBeingWritten(t *testing.T) {
	pieces := []string{"", " ", "\n", "\t", "\r", "null", "~", "007", "2.10", "true", "On", "<<", "#", ": ", "- ", "'", `"`, `\`, "{", "]", ",", "&a", "*a", "!", "|", "é", "\u2028", "\u00a0", "\x1b", "\ufeff"}
	random, data := rand.New(rand.NewPCG(1, 2)), map[string]any{}
	text := func() (text string) {
		for range 1 + random.IntN(3) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 1000 {
		data[text()] = text()
	}
	object := map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "a"}, "data": data}
	target := scenario.ObjectRef{Kind: scenario.Kind{Name: "ConfigMap"}, Namespace: "default", Name: "a"}
	written, err := yaml.Marshal([]scenario.Step{
		{Edit: scenario.Edit{Apply: []unstructured.Unstructured{{Object: object}}}},
		{Holds: &scenario.Assertion{Object: &target, Match: object}},
	})
	g := NewWithT(t)
	g.Expect(err).NotTo(HaveOccurred())
	loaded, err := load(t, "s.yaml", lab+string(written))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(cmp.Diff(object, loaded[0].Steps[0].Edit.Apply[0].Object)).To(BeEmpty())
	g.Expect(cmp.Diff(object, loaded[0].Steps[1].Holds.Match)).To(BeEmpty())
}
