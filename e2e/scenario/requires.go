package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// kindOrField tells Server or Server.spec.taints from the name of a feature.
var kindOrField = regexp.MustCompile(`^[A-Z]\w*(\.\w+)*$`)

// ironicRequirement asks nothing of the operator, but that Ironic is installed where the lab runs.
const ironicRequirement = "ironic"

// RequiresIronic reports whether the scenario's actors run OpenStack Ironic.
func (s *Scenario) RequiresIronic() bool { return slices.Contains(s.Requires, ironicRequirement) }

// ofOperator returns the features, kinds and fields that the scenario requires.
func (s *Scenario) ofOperator() []string {
	return slices.DeleteFunc(slices.Clone(s.Requires), func(name string) bool { return name == ironicRequirement })
}

func (l *linter) lintRequires() {
	s := l.scenario
	for _, name := range s.ofOperator() {
		if !kindOrField.MatchString(name) {
			if problem := operatorprofile.UnknownFeature(name); problem != "" {
				l.file.Problemf(s.LineOf("requires"), "%s", problem)
			}
		} else if found, hint := l.catalog.lookUp(name); !found {
			s.Lacks = cmp.Or(s.Lacks, "it requires "+name+", which the CRDs lack"+hint)
		}
	}
}

// lookUp reports whether there is a kind, or a field such as Server.spec.taints.key.
// If not, the hint names a similar one. A typing error cannot be refused, since other CRDs may have that name.
func (c *catalog) lookUp(path string) (found bool, hint string) {
	names := strings.Split(path, ".")
	kind, found := c.kinds[names[0]]
	if !found {
		return false, guessIn(yamlfile.Unknown("kind", names[0], slices.Collect(maps.Keys(c.kinds))))
	}
	at := c.shapeOf(kind.GroupVersionKind())
	for _, name := range names[1:] {
		for at != nil && at.form == formList {
			at = at.element
		}
		found = found && (at == nil || at.form == formMap)
		at = at.field(name, 0, func(_ int, format string, args ...any) { found, hint = false, guessIn(fmt.Sprintf(format, args...)) })
	}
	return found, hint
}

// guessIn finds the guess in a message of [yamlfile.Unknown].
var guessIn = regexp.MustCompile(`; did you mean .*`).FindString

// features returns those that the scenario requires, and those that its instances, fleet and steps imply.
func (s *Scenario) features() []string {
	features := slices.DeleteFunc(s.ofOperator(), kindOrField.MatchString)
	implies := func(feature string, uses bool) {
		if uses {
			features = append(features, feature)
		}
	}
	for _, instance := range s.Instances {
		implies(operatorprofile.WatchFilter, instance.WatchFilter != "")
		implies(operatorprofile.LabelSelector, instance.LabelSelector != "")
		implies(operatorprofile.Expression, instance.Expression != "")
		implies(operatorprofile.ScopeAnnotation, instance.ScopeAnnotation != nil)
		implies(operatorprofile.Election, instance.Replicas > 1)
	}
	for _, entry := range s.Fleet {
		implies(operatorprofile.MACDatabase, entry.Enroll == EnrollEndpoint)
	}
	for _, step := range s.Steps {
		implies(operatorprofile.Move, step.Moves())
		implies(operatorprofile.Drain, step.Moves() && step.move().AllowBusy)
	}
	slices.Sort(features)
	return slices.Compact(features)
}

// WhyNotFor says why the scenario cannot apply to an operator, or nothing.
func (s *Scenario) WhyNotFor(profile *operatorprofile.Profile) string {
	if s.Lacks != "" {
		return s.Lacks
	}
	missing := slices.DeleteFunc(s.features(), profile.Offers)
	for _, instance := range s.Instances {
		for _, arg := range instance.Args {
			if flag := "the flag --" + operatorprofile.FlagName(arg); !profile.Takes(arg) && !slices.Contains(missing, flag) {
				missing = append(missing, flag)
			}
		}
	}
	if len(missing) == 0 {
		return ""
	}
	return fmt.Sprintf("it requires %s, which the operator profile %s lacks", strings.Join(missing, " and "), profile.Name)
}
