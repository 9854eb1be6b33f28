package check_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func TestAReadOfAForeignSecretGetsANote(t *testing.T) {
	opening := func(s *story) {
		s.Processes = []history.Process{{Sender: prod, Life: history.Span{From: at(0), Until: at(50)}}}
		s.put(1, user, "BMCSecret/own", "", "")
		s.put(5, user, "BMCSecret/theirs", inCanary, "")
	}
	read := func(when float64, verb, name, selector string) func(*story) {
		return func(s *story) {
			call := s.get(when, "bmcsecrets", name)
			call.Verb, call.Selector = verb, selector
		}
	}
	const filter = "!metal.ironcore.dev/watch-filter"
	lose := func(s *story) { s.put(8, user, "BMCSecret/own", inCanary, "") }
	expectRule(t, check.Notes, "foreign-secret", opening, cases{
		"its own":                 read(9, "get", "own", ""),
		"a filtered watch":        read(2, "watch", "", filter),
		"a filtered list by name": read(9, "list", "theirs", filter),
		"a list before it exists": read(2, "list", "", ""),
		"one that has just left":  inTurn(lose, read(9, "get", "own", "")),
		"a refused read":          func(s *story) { s.get(9, "bmcsecrets", "theirs").Status = 403 },
	}, cases{
		"a get":                  read(9, "get", "theirs", ""),
		"a list":                 read(9, "list", "", ""),
		"a watch from before":    read(2, "watch", "", ""),
		"too wide a selector":    read(2, "watch", "", "!other"),
		"one that left long ago": inTurn(lose, read(30, "get", "own", "")),
	})
}

func TestAListByNameIsHeldOnlyToTheLabels(t *testing.T) {
	s := loadText(t, `instances: [{name: prod, scopeAnnotation: a}], steps: [{never: {request: {}}}]`)
	notes := func(verb string) []check.Finding {
		return check.Notes(s, tell(func(s *story) {
			s.put(1, user, "BMCSecret/theirs", "", "")
			s.get(9, "bmcsecrets", "theirs").Verb = verb
		}))
	}
	NewWithT(t).Expect(notes("list")).To(BeEmpty())
	NewWithT(t).Expect(notes("get")).To(HaveLen(1))
}

func TestALogThatWasCutGetsANote(t *testing.T) {
	output := func(cut bool) func(*story) {
		return func(s *story) { s.Processes = []history.Process{{Sender: prod, Output: "end\n", OutputCut: cut}} }
	}
	expectRule(t, check.Notes, "cut-log", enrolled, cases{"a whole log": output(false)}, cases{"its end": output(true)})
}

func TestAMisspeltBodyGetsANote(t *testing.T) {
	h := tell(func(s *story) {
		s.request(1, prod, journal.WriteBIOS).Body = `{"Attributes": {"ProcTurboMode": "Disabled"}}`
	})
	for body, want := range map[string]string{
		"ResetType: ForceOff":                    "",
		"ResetType: Suspend":                     "",
		"Oem: {Unheard: of}":                     "",
		"Attributes: {ProcTurboMode: Enabled}":   "",
		"Boot: {BootSourceOverrideTarget: Cd}":   "",
		"Boot: {BootSourceOverrideTarget: Pxee}": `unknown BootSourceOverrideTarget "Pxee"; did you mean "Pxe"?`,
		"ResetTyp: ForceOff":                     `no request had the key ResetTyp in its body; did you mean ResetType?`,
		"ResetType: ForceOf":                     `unknown ResetType "ForceOf"; did you mean "ForceOff"?`,
		"Attributes: {ProcTurboMod: Disabled}":   `no request had the key ProcTurboMod in its body; did you mean ProcTurboMode?`,
		"Boot: {bootSourceOverrideTarget: Pxe}":  `no request had the key bootSourceOverrideTarget in its body; did you mean BootSourceOverrideTarget?`,
	} {
		s := loadScenario(t, "never: {request: {body: {"+body+"}}}")
		question := check.Question{Assertion: s.Steps[1].Never, Scenario: s, Negated: true}
		NewWithT(t).Expect(question.Caveat(h)).To(Equal(want), body)
	}
}

func TestAnAssertionThatCouldNotMatchGetsANote(t *testing.T) {
	node := &unstructured.Unstructured{}
	node.SetKind("BMC")
	node.SetName("node")
	node.SetLabels(map[string]string{"rack": "a"})
	node.SetAnnotations(map[string]string{"owner": "a"})
	h := &history.History{Changes: []history.Change{{Object: node}}}
	for subject, want := range map[string]string{
		"request: {status: [0, 204, 503]}":                                  "",
		"request: {status: 299}":                                            "HTTP has no status 299; is it right?",
		"request: {op: [Power, Read], method: GET}":                         "",
		"request: {op: Power, method: [GET, POST]}":                         "",
		"request: {op: Power, method: GET}":                                 "a GET is never a Power, so no request could match",
		"object: BMC/node, match: {metadata: {labels: {rack: b, zone: a}}}": "",
		"object: BMC/node, match: {metadata: {labels: {rak: a}}}":           "no object had the key rak in its labels; did you mean rack?",
		"object: BMC/node, match: {metadata: {annotations: {Owner: a}}}":    "no object had the key Owner in its annotations; did you mean owner?",
	} {
		s := loadScenario(t, "never: {"+subject+"}")
		question := check.Question{Assertion: s.Steps[1].Never, Scenario: s, Negated: true}
		NewWithT(t).Expect(question.Caveat(h)).To(Equal(want), subject)
	}
}

func TestEveryReasonOfTheAPIIsKnown(t *testing.T) {
	g := NewWithT(t)
	files, err := filepath.Glob("../../api/v1alpha1/*.go")
	g.Expect(err).NotTo(HaveOccurred())
	var source []byte
	for _, file := range files {
		text, err := os.ReadFile(file)
		g.Expect(err).NotTo(HaveOccurred())
		source = append(source, text...)
	}
	reasons := regexp.MustCompile(`(?m)^\tReason\w+ += "(\w+)"`).FindAllSubmatch(source, -1)
	g.Expect(reasons).NotTo(BeEmpty())
	for _, reason := range reasons {
		s := loadScenario(t, "never: {objects: Server, any: true, condition: {type: Ready, reason: "+string(reason[1])+"}}")
		question := check.Question{Assertion: s.Steps[1].Never, Scenario: s, Negated: true}
		g.Expect(question.Caveat(&history.History{})).To(BeEmpty(), "add it to knownReasons")
	}
}
