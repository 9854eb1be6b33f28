package scenario

import (
	"maps"
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// Sequel reads further steps for one run of a scenario. They can use the names that earlier steps gave.
type Sequel struct{ linter linter }

// Sequel starts after the scenario's own steps. The scenario must come from a [Loader].
func (s *Scenario) Sequel() *Sequel {
	l := *s.linter
	l.stepNames, l.faultNames, l.activeFaults = slices.Clone(l.stepNames), slices.Clone(l.faultNames), slices.Clone(l.activeFaults)
	l.aliases = maps.Clone(l.aliases)
	for instance, aliases := range l.aliases {
		l.aliases[instance] = slices.Clone(aliases)
	}
	return &Sequel{l}
}

// Parse reads and lints a step or a list of steps. Messages call the text name.
func (q *Sequel) Parse(name string, text []byte) ([]Step, error) {
	file, err := yamlfile.Parse(name, text)
	if err != nil {
		return nil, err
	}
	// Other runs share the scenario, so linting gets copies of all that it changes.
	l, s := &q.linter, *q.linter.scenario
	recorded, proxied := len(s.Watched), len(s.Proxied)
	s.Watched, s.Proxied = slices.Clip(s.Watched), slices.Clip(s.Proxied)
	defer func(original *Scenario) { l.scenario = original }(l.scenario)
	l.batch, l.file, l.scenario = newBatch(l.catalog, l.read), file, &s

	var steps []Step
	for _, document := range file.Documents {
		var more []Step
		file.Decode(document, &more)
		l.lintSteps(more, document)
		steps = append(steps, more...)
	}
	if len(steps) == 0 {
		file.Problemf(1, "there is no step")
	}
	for _, kind := range s.Watched[recorded:] {
		file.Problemf(1, "%s objects have not been recorded, since no step of the scenario itself asserts on them", kind.Name)
	}
	for _, instance := range s.Proxied[proxied:] {
		file.Problemf(1, "instance %s reaches the API server directly, since no api fault of the scenario itself names it", instance)
	}
	if err := l.withManifestProblems(file.Err()); err != nil {
		return nil, err
	}
	return steps, nil
}
