package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// bundledLists matches the lists of mutants. It and all other paths here start at the root of the repository.
const bundledLists = "hack/mutants/*.yaml"

var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)

// mutant is an operator with a bug put in on purpose.
type mutant struct {
	yamlfile.Position
	Name     string `yaml:"name"`
	Edits    []edit `yaml:"edits"`
	CaughtBy string `yaml:"caughtBy"`
	Saying   string `yaml:"saying"`

	// list is the file that it was read from.
	list string
}

type edit struct {
	yamlfile.Position
	File    string `yaml:"file"`
	Find    string `yaml:"find"`
	Replace string `yaml:"replace"`
}

// errorf returns an error that says which mutant it is about.
func (m mutant) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: the mutant %s %w", m.list, m.Line, m.Name, fmt.Errorf(format, args...))
}

func readBundled() ([]mutant, error) {
	lists, err := filepath.Glob(bundledLists)
	if err != nil || len(lists) == 0 {
		return nil, fmt.Errorf("no file matches %s; run this at the root of the repository", bundledLists)
	}
	return readLists(lists...)
}

func readLists(lists ...string) ([]mutant, error) {
	var all []mutant
	var problems []error
	for _, list := range lists {
		file, err := yamlfile.Read(list)
		if err != nil {
			return nil, err
		}
		var mutants []mutant
		for _, document := range file.Documents {
			var some []mutant
			file.Decode(document, &some)
			mutants = append(mutants, some...)
		}
		for _, m := range mutants {
			m.list = list
			if !validName.MatchString(m.Name) {
				file.Problemf(m.Line, "the name %q must be made of letters, digits, - and _", m.Name)
			} else if i := slices.IndexFunc(all, func(other mutant) bool { return other.Name == m.Name }); i >= 0 {
				file.Problemf(m.Line, "the name %s is taken by the mutant at %s:%d", m.Name, all[i].list, all[i].Line)
			}
			all = append(all, m)
		}
		problems = append(problems, file.Err())
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return all, nil
}

// choose returns the mutants that have one of the names, or are in a list of that name. No names means all.
func choose(all []mutant, names []string) ([]mutant, error) {
	isCalled := func(m mutant, name string) bool {
		return m.Name == name || filepath.Base(m.list) == filepath.Base(name)
	}
	for _, name := range names {
		if !slices.ContainsFunc(all, func(m mutant) bool { return isCalled(m, name) }) {
			return nil, fmt.Errorf("no mutant and no list is called %q", name)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(m mutant) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return isCalled(m, name) })
	}), nil
}

// sources returns the edited files, by path. The edits name them from root.
func (m mutant) sources(root string) (map[string]string, error) {
	sources := map[string]string{}
	for _, e := range m.Edits {
		path := filepath.Join(root, e.File)
		if _, read := sources[path]; !read {
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, m.errorf("does not fit the code: %w", err)
			}
			sources[path] = string(text)
		}
		if n := strings.Count(sources[path], e.Find); n != 1 {
			return nil, m.errorf("does not fit the code: %s has %q %d times, not once", path, e.Find, n)
		}
		sources[path] = strings.Replace(sources[path], e.Find, e.Replace, 1)
	}
	return sources, nil
}
