package report

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// Document is the content of result.json.
type Document struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Summary    Tally    `json:"summary"`
	Scenarios  []Result `json:"scenarios"`
}

// WriteFiles writes result.json, junit.xml, report.html and the instances' logs into a folder.
func WriteFiles(dir string, results []Result) error {
	document, jsonErr := json.MarshalIndent(Document{scenario.APIVersion, "Result", Count(results), results}, "", "  ")
	suite, xmlErr := xml.MarshalIndent(junitOf(results), "", "  ")
	var page strings.Builder
	if err := errors.Join(jsonErr, xmlErr, WriteHTML(&page, results)); err != nil {
		return err
	}
	files := map[string]string{"result.json": string(document) + "\n", "junit.xml": xml.Header + string(suite) + "\n", "report.html": page.String()}
	for i, name := range runNames(results) {
		for sender, output := range results[i].Logs {
			files[filepath.Join("logs", strings.ReplaceAll(name, "/", "-"), strings.ReplaceAll(sender, "/", "-")+".log")] = output
		}
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// runNames numbers the repeats of a scenario.
func runNames(results []Result) []string {
	var names []string
	runs := map[string]int{}
	for _, result := range results {
		name := result.Title()
		if runs[name]++; runs[name] > 1 {
			name = fmt.Sprintf("%s#%d", name, runs[name])
		}
		names = append(names, name)
	}
	return names
}

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// junitOf reports an inconclusive scenario as an error. As a skip, it would look green.
func junitOf(results []Result) junitSuite {
	tally := Count(results)
	suite := junitSuite{Name: "bmclab", Tests: len(results), Failures: tally.Failed, Errors: tally.Inconclusive}
	for i, name := range runNames(results) {
		result := results[i]
		testCase := junitCase{Name: name, Class: result.File, Time: fmt.Sprintf("%.3f", result.Seconds)}
		problem := &junitProblem{Message: string(result.Verdict), Text: result.Explain(math.MaxInt)}
		switch result.Verdict {
		case check.Fail:
			testCase.Failure = problem
		case check.Inconclusive:
			testCase.Error = problem
		case check.Skipped:
			testCase.Skipped = &junitProblem{Message: result.SkipReason}
		}
		suite.Cases = append(suite.Cases, testCase)
	}
	return suite
}
