package scenario

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

func (l *linter) actorNames() []string {
	var names []string
	for _, actor := range l.scenario.Actors {
		names = append(names, actor.Name)
	}
	return names
}

func (l *linter) lintActors() {
	for i := range l.scenario.Actors {
		actor := &l.scenario.Actors[i]
		l.checkName(actor.Position, "an actor", actor.Name)
		if l.scenario.Actor(actor.Name) != actor || l.scenario.Instance(actor.Name) != nil {
			l.file.Problemf(actor.LineOf("name"), "the name %q is taken by an instance or another actor", actor.Name)
		}
		if actor.Has("command") {
			l.checkCommand(actor.Position, actor.Command)
		}
		for _, name := range slices.Sorted(maps.Keys(actor.Env)) {
			if name == "" || strings.Contains(name, "=") {
				l.file.Problemf(actor.LineOf("env"), "env: %q is no variable's name", name)
			}
		}
		actor.Dir = filepath.Dir(l.scenario.File)
	}
}

func (l *linter) lintRun(run *Run) {
	if !l.require(run.Position, "run", "as", "command") {
		return
	}
	if !slices.Contains(l.actorNames(), run.As) {
		l.file.Problemf(run.LineOf("as"), "%s (list it under actors)", yamlfile.Unknown("actor", run.As, l.actorNames()))
	}
	l.checkCommand(run.Position, run.Command)
	if !run.Has("within") {
		run.Within = l.scenario.defaultWithin()
	}
	run.Dir = filepath.Dir(l.paths)
}

func (l *linter) checkCommand(at yamlfile.Position, command []string) {
	switch {
	case at.Misfit("command"):
	case len(command) == 0 || command[0] == "":
		l.file.Problemf(at.LineOf("command"), "command needs a program")
	case len(command) > 1 && command[0] == "bmclab" && command[1] == "ironic" && !l.scenario.RequiresIronic():
		l.file.Problemf(at.LineOf("command"), "bmclab ironic needs `requires: [ironic]`, which gives Ironic its address")
	case len(command) == 1 && strings.Contains(command[0], " ") && !isFile(beside(l.paths, command[0])):
		l.file.Problemf(at.LineOf("command"), "command is run without a shell, so give its words as a list, such as [sh, -c, ...]")
	}
}

func isFile(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
