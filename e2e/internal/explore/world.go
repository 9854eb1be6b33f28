package explore

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// world is the head of a scenario, with no default filled in.
type world struct {
	Invariants []string              `yaml:"invariants"`
	Grace      time.Duration         `yaml:"grace"`
	TimeScale  float64               `yaml:"timeScale"`
	Instances  []scenario.Instance   `yaml:"instances"`
	Fleet      []scenario.FleetEntry `yaml:"fleet"`
	// given means that it is a user's, whose machines are not swapped for plainer ones.
	given bool
}

// vendors are the simulator's profiles, each with those of its quirks that an operator can get around.
var vendors = []struct {
	profile              string
	quirks, updateQuirks []string
}{
	{"", list("quoted-etag-refused", "duplicate-subscription"), list("update-drops-staged", "monitor-ends-early", "slow-post")},
	{"", nil, list("flaps-after-update", "empty-version", "slow-flash")},
	{
		"dell", list("power-on-conflict", "bios-needs-apply-time", "bios-job-committed", "account-slots", "paged-collections"),
		list("update-stalls", "update-refuses-if-match", "task-purged", "task-starts-new", "task-awaits-boot"),
	},
	{"hpe", list("restart-while-off", "boot-locked-in-post", "override-needs-target"), list("task-lost-after-update")},
	{"lenovo", list("if-match-required"), list("bmc-image-waits")},
	{"supermicro", list("drives-need-license"), list("update-needs-targets")},
	{"openbmc", list("sliding-lockout"), nil},
}

// newWorld draws a small world, so that the actions meet on the same machines.
func newWorld(dice *rand.Rand, can abilities, t theme) (w world) {
	w.Instances = newInstances(dice, can, t)
	// Where nothing takes time, nothing can be taken for done too early.
	if can.has(reference) && chance(dice, 0.2) {
		w.TimeScale = 0.01
	}
	for i := range max(len(w.Instances), pick(dice, []int{1, 1, 1, 2, 2, 3})) {
		vendor, owner := pick(dice, vendors), w.Instances[i%len(w.Instances)]
		entry := scenario.FleetEntry{Name: []string{"node", "spare", "edge"}[i], Owner: owner.Name, Profile: vendor.profile}
		// The slow ones among the quirks of updates would outlast the patience at the world's scale.
		if t.firmware && w.TimeScale == 0 && len(vendor.updateQuirks) > 0 && chance(dice, 0.5) {
			entry.Quirks = list(pick(dice, vendor.updateQuirks))
		} else if len(vendor.quirks) > 0 && chance(dice, 0.3) {
			entry.Quirks = list(pick(dice, vendor.quirks))
		}
		if key, value, selects := strings.Cut(owner.LabelSelector, "="); selects {
			entry.Labels = map[string]string{key: value}
		} else if owner.Expression != "" && owner.Name == "canary" {
			entry.Labels = map[string]string{"canary": "yes"}
		}
		switch {
		case t.unmanaged && i == 0 || can.has("UnmanagedServer") && i > 0 && chance(dice, 0.3):
			entry.Enroll, entry.Power = scenario.EnrollUnmanaged, "On"
		case can.has("Endpoint", operatorprofile.MACDatabase) && chance(dice, 0.15):
			entry.Enroll = scenario.EnrollEndpoint
		case can.has(reference) && chance(dice, 0.07):
			entry.Power = "On"
		}
		if vendor.profile == "" && chance(dice, 0.2) {
			entry.Systems = 2
		}
		w.Fleet = append(w.Fleet, entry)
	}
	return w
}

func newInstances(dice *rand.Rand, can abilities, t theme) []scenario.Instance {
	instances := []scenario.Instance{{Name: "prod"}, {Name: "canary"}}
	scopes := slices.DeleteFunc(list(operatorprofile.WatchFilter, operatorprofile.WatchFilter, operatorprofile.WatchFilter,
		operatorprofile.LabelSelector, operatorprofile.ScopeAnnotation, operatorprofile.Expression), func(feature string) bool { return !can.has(feature) })
	if !t.sharded && chance(dice, 0.7) {
		scopes = nil
	}
	switch prod, canary := &instances[0], &instances[1]; pick(dice, scopes) {
	case operatorprofile.WatchFilter:
		canary.WatchFilter = "canary"
	case operatorprofile.LabelSelector:
		prod.LabelSelector, canary.LabelSelector = "zone=a", "zone=b"
	case operatorprofile.ScopeAnnotation:
		prod.ScopeAnnotation, canary.ScopeAnnotation = new(""), new("canary")
	case operatorprofile.Expression:
		prod.Expression, canary.Expression = "!('canary' in object.metadata.labels)", "'canary' in object.metadata.labels"
	default:
		instances = instances[:1]
	}
	if can.has(operatorprofile.Election) && chance(dice, 0.12*float64(len(instances))) {
		instances[0].Replicas, instances[len(instances)-1].Replicas = 2, 2
	}
	var args []string
	// 192.0.2.1 is for documentation, and the simulator sends no event unasked.
	if can.has(reference) && chance(dice, 0.25) {
		args = append(args, "--event-url=http://192.0.2.1:10001", "--event-port=0")
	}
	for _, flag := range list("--enforce-power-off", "--enforce-first-boot") {
		if can.has(reference) && chance(dice, 0.1) {
			args = append(args, flag)
		}
	}
	// The lab's short resync hides a missing watch or requeue.
	if can.has(reference) && chance(dice, 0.3) {
		args = append(args, resyncFlag+"1h")
	}
	for i := range instances {
		instances[i].Args = args
	}
	return instances
}

const resyncFlag = "--server-resync-interval="

// resyncsRarely reports whether an instance may not look at its BMCs again before the patience is up.
func (w world) resyncsRarely() bool {
	return slices.ContainsFunc(w.Instances, func(instance scenario.Instance) bool {
		return slices.ContainsFunc(instance.Args, func(arg string) bool {
			interval, _ := time.ParseDuration(strings.TrimPrefix(arg, resyncFlag)) // any other argument gives 0
			return interval > w.patience()/4
		})
	})
}

// worldOf takes the head of a user's scenario. Its paths are made absolute, since a finding lies in another folder.
func worldOf(s *scenario.Scenario) world {
	w := world{Invariants: s.Invariants, TimeScale: s.TimeScale, Instances: slices.Clone(s.Instances), Fleet: slices.Clone(s.Fleet), given: true}
	absolute := func(path *string, isPath bool) {
		if whole, err := filepath.Abs(*path); isPath && err == nil {
			*path = whole
		}
	}
	if s.Has("grace") {
		w.Grace = s.Grace
	}
	for i := range w.Instances {
		instance := &w.Instances[i]
		absolute(&instance.Operator, strings.Contains(instance.Operator, "/"))
		if instance.Started = false; instance.Replicas == 1 {
			instance.Replicas = 0
		}
		// A network that only the file's steps lead to is not in this world.
		instance.Networks = slices.DeleteFunc(slices.Clone(instance.Networks), func(network string) bool { return s.SelectBMCs(nil, []string{network}) == nil })
		if !instance.Has("networks") {
			instance.Networks = nil
		}
	}
	for i := range w.Fleet {
		entry := &w.Fleet[i]
		absolute(&entry.Profile, scenario.IsYAML(entry.Profile))
		absolute(&entry.Mockup, entry.Mockup != "")
		if !entry.Has("network") {
			entry.Network = ""
		}
		if !entry.Has("enroll") {
			entry.Enroll = ""
		}
	}
	return w
}

// entryOf returns the fleet entry of a BMC, or the zero one.
func (w world) entryOf(bmc string) scenario.FleetEntry {
	for _, entry := range w.Fleet {
		if slices.Contains(entry.BMCNames(), bmc) {
			return entry
		}
	}
	return scenario.FleetEntry{}
}

// yaml writes the world with one line for each instance and fleet entry.
func (w world) yaml() (string, error) {
	n, err := yamlfile.Encode(w)
	if err != nil {
		return "", fmt.Errorf("writing the world: %w", err)
	}
	for _, list := range yamlfile.Pairs(n) {
		for _, item := range list.Content {
			item.Style = yaml.FlowStyle
		}
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = encoder.Encode(n)
	return text.String(), err
}

// patience is how long the world may take to settle. A client's back-off after a lost watch is the longest wait.
func (w world) patience() time.Duration {
	return 45*time.Second + time.Duration(w.TimeScale*float64(8*time.Minute)).Round(time.Second)
}

// abilities are the kinds that the CRDs have, and the features of the operator.
type abilities struct {
	kinds   []scenario.Kind
	profile *operatorprofile.Profile
}

func (a abilities) has(kindsAndFeatures ...string) bool {
	return !slices.ContainsFunc(kindsAndFeatures, func(name string) bool {
		return !a.profile.Offers(name) && !slices.ContainsFunc(a.kinds, func(kind scenario.Kind) bool { return kind.Name == name })
	})
}

func chance(dice *rand.Rand, p float64) bool { return dice.Float64() < p }

// pick returns one of the choices, or the zero value if there is none.
func pick[T any](dice *rand.Rand, choices []T) (choice T) {
	if len(choices) > 0 {
		choice = choices[dice.IntN(len(choices))]
	}
	return choice
}
