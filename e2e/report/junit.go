package report

import (
	"encoding/xml"
	"fmt"
	"math"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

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
		testCase := junitCase{Name: name, Class: plaintext.Line(result.File), Time: fmt.Sprintf("%.3f", result.Seconds)}
		problem := &junitProblem{Message: string(result.Verdict), Text: result.Explain(math.MaxInt)}
		switch result.Verdict {
		case check.Fail:
			testCase.Failure = problem
		case check.Inconclusive:
			testCase.Error = problem
		case check.Skipped:
			testCase.Skipped = &junitProblem{Message: plaintext.Line(result.SkipReason)}
		}
		suite.Cases = append(suite.Cases, testCase)
	}
	return suite
}
