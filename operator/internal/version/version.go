// Package version says which build a program is.
package version

import "runtime/debug"

// String is the module's version, which for an untagged build names the commit.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(unknown)"
}
