package lab

import (
	"cmp"
	"maps"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// lifelikePower is more than a host of any built-in profile takes to go on or off, at time scale 1.
const lifelikePower = 90 * time.Second

// OperatorArgs returns the flags that give an instance its declared scope, and keep waits short.
func OperatorArgs(instance *scenario.Instance) []string { return settingOf(instance).Args }

// OperatorEnv returns the variables that give an instance its declared scope, and then its own.
func OperatorEnv(instance *scenario.Instance) map[string]string {
	variables := map[string]string{}
	maps.Copy(variables, settingOf(instance).Env)
	maps.Copy(variables, instance.Env)
	return variables
}

// settingOf puts together what an instance's profile gives it on any backend.
func settingOf(instance *scenario.Instance) (setting operatorprofile.Setting) {
	profile := cmp.Or(instance.Profile, operatorprofile.Default())
	powerTimeout := 5*time.Second + time.Duration(instance.TimeScale*float64(lifelikePower))
	setting.Add(&profile.Always, operatorprofile.PowerTimeout, powerTimeout.Round(time.Millisecond).String())
	if instance.WatchFilter != "" {
		setting.Add(profile.WatchFilter, operatorprofile.Value, instance.WatchFilter)
	}
	if instance.LabelSelector != "" {
		setting.Add(profile.LabelSelector, operatorprofile.Value, instance.LabelSelector)
	}
	if instance.Expression != "" {
		setting.Add(profile.Expression, operatorprofile.Value, instance.Expression)
	}
	if instance.ScopeAnnotation != nil {
		setting.Add(profile.ScopeAnnotation, operatorprofile.Value, *instance.ScopeAnnotation)
	}
	if instance.Replicas > 1 {
		setting.Add(profile.Election)
	}
	return setting
}

func flagNames(args []string) (names []string) {
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			names = append(names, operatorprofile.FlagName(arg))
		}
	}
	return names
}

// flagValue returns the last value of a flag, or the zero one. The operator refuses one that cannot be parsed.
func flagValue[T any](args []string, flag string, parse func(string) (T, error)) (last T) {
	for i, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		if !hasValue && i+1 < len(args) {
			value = args[i+1]
		}
		if strings.TrimLeft(name, "-") == flag {
			last, _ = parse(value)
		}
	}
	return last
}
