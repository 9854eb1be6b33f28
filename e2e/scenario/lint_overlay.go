package scenario

import (
	"maps"
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// overlayFilters has the watch filter of each shipped folder that deploys an instance.
var overlayFilters = map[string]string{
	"config/default":                     "",
	"overlays/shard-experimental":        "experimental",
	"overlays/watch-filter-experimental": "experimental",
}

func (l *linter) lintOverlay(instance *Instance) {
	if instance.Overlay == "" {
		return
	}
	line := instance.LineOf("overlay")
	if filter, known := overlayFilters[instance.Overlay]; !known {
		l.file.Problemf(line, "%s", yamlfile.Unknown("overlay", instance.Overlay, slices.Sorted(maps.Keys(overlayFilters))))
	} else if filter != instance.WatchFilter {
		l.file.Problemf(line, "%s has the watch filter %q, but the instance declares %q", instance.Overlay, filter, instance.WatchFilter)
	}
	for _, key := range []string{"labelSelector", "expression", "scopeAnnotation", "replicas", "args", "env"} {
		if instance.Has(key) {
			l.file.Problemf(instance.LineOf(key), "an overlay is applied unchanged, so its instance cannot have %s", key)
		}
	}
}
