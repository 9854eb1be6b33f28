package scenario

import (
	"maps"
	"slices"
	"sync"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// Sequel reads further steps for one run of a scenario. They can use the names that earlier steps gave.
type Sequel struct{ linter linter }

// Sequel starts after the scenario's own steps. The scenario must come from a [Loader].
func (s *Scenario) Sequel() *Sequel {
	l := s.linter.fork()
	// Its steps may move a BMC to another network, whatever the scenario's own do.
	l.scenario, l.rezones = s.linter.scenario, true
	return &Sequel{*l}
}

// Parse reads and lints a step or a list of steps. Messages call the text name.
func (q *Sequel) Parse(name string, text []byte) ([]Step, error) {
	file, err := yamlfile.Parse(name, text)
	if err != nil {
		return nil, err
	}
	l, original := q.linter.fork(), q.linter.scenario
	l.file, l.parsed = file, &sync.Map{} // the caller may have changed a file since
	flat, complete := l.flatten(file.Documents...)
	steps, _ := l.lintSteps(flat)
	if len(steps) == 0 && complete {
		file.Problemf(1, "there is no step")
	}
	l.checkRecorded(original, 1)
	if err := file.Err(); err != nil {
		return nil, err
	}
	q.linter, q.linter.scenario = *l, original
	return steps, nil
}

// fork returns a linter that goes on from here, with copies of all that linting changes, since other runs share the scenario.
func (l *linter) fork() *linter {
	fork, s := *l, *l.scenario
	s.Watched, s.Proxied = slices.Clip(s.Watched), slices.Clip(s.Proxied)
	fork.scenario, fork.batch, fork.matrix = &s, l.batch.fork(), l.matrix.fork(&budget{})
	fork.faultNames, fork.activeFaults, fork.saved = slices.Clip(l.faultNames), slices.Clone(l.activeFaults), slices.Clip(l.saved)
	fork.stepNames, fork.aliases, fork.reported = maps.Clone(l.stepNames), maps.Clone(l.aliases), map[yamlfile.Problem]bool{}
	for instance, aliases := range fork.aliases {
		fork.aliases[instance] = slices.Clip(aliases)
	}
	return &fork
}

func (v variables) fork(spent *budget) variables {
	v.used, v.budget = map[string]bool{}, spent
	return v
}

// checkRecorded reports what a fork's steps need of the lab that the running scenario did not ask for.
func (l *linter) checkRecorded(running *Scenario, line int) {
	for _, kind := range l.scenario.Watched[len(running.Watched):] {
		l.file.Problemf(line, "%s objects have not been recorded, since no step of the scenario itself asserts on them", kind.Name)
	}
	for _, instance := range l.scenario.Proxied[len(running.Proxied):] {
		l.file.Problemf(line, "instance %s reaches the API server directly, since no api fault of the scenario itself names it", instance)
	}
	if l.scenario.ReadsLogs && !running.ReadsLogs {
		l.file.Problemf(line, "the logs have not been followed, since no step of the scenario itself asserts on them")
	}
}
