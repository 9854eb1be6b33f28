package redfishsim

import (
	"fmt"

	"github.com/bmclab-dev/bmclab/redfishsim/service"
)

// Change is one way in which a BMC that has just started differs from its capture.
type Change = service.Change

// CaptureReport says how some BMCs differ from the capture that they serve.
type CaptureReport struct {
	Mockup string `json:"mockup"`
	// BMCs names those that start alike.
	BMCs    []string `json:"bmcs"`
	Changes []Change `json:"changes"`
	// Lacking names what [Spec.Add] could still add.
	Lacking []string `json:"lacking,omitempty"`
	// Malformed says which .json files hold no JSON object. They are served as they are, and have no state.
	Malformed []string `json:"malformed,omitempty"`
}

// Changes lists all that the simulator adds to the spec's capture, changes in it
// or removes from it, sorted by reason and URI. Without a capture there is none.
// What a profile's rules and faults do to replies is not listed.
func (s Spec) Changes() ([]Change, error) {
	reports, err := new(Checker).Captures(s)
	if len(reports) == 0 {
		return nil, err
	}
	return reports[0].Changes, nil
}

// Captures returns a report for each way in which the specs serve a capture.
func (c *Checker) Captures(specs ...Spec) ([]CaptureReport, error) {
	var reports []CaptureReport
	places := map[string]int{}
	for _, s := range specs {
		if s.Mockup == "" {
			continue
		}
		key := fmt.Sprintf("%#v", []any{keyOfModel(s), s.Power, s.BIOSVersion, s.FirmwareVersion, s.BIOS, s.Username})
		if _, known := places[key]; !known {
			report, err := c.report(s)
			if err != nil {
				return nil, err
			}
			places[key], reports = len(reports), append(reports, report)
		}
		reports[places[key]].BMCs = append(reports[places[key]].BMCs, s.Name)
	}
	return reports, nil
}

func (c *Checker) report(s Spec) (CaptureReport, error) {
	model, err := c.catalog.check(s)
	if err != nil {
		return CaptureReport{}, err
	}
	captured, err := c.catalog.capture(s.Mockup)
	if err != nil {
		return CaptureReport{}, err
	}
	report := CaptureReport{Mockup: s.Mockup, Lacking: model.Lacking()}
	for _, problem := range captured.Malformed {
		report.Malformed = append(report.Malformed, problem.Error())
	}
	report.Changes, err = model.Changes(s.config())
	return report, err
}

// ReadFile is the package's [ReadFile], and keeps the profiles and captures that it reads for further questions.
func (c *Checker) ReadFile(path string) (*File, error) { return readFile(path, &c.catalog) }
