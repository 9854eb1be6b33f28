// Package scenarios embeds the bundled scenarios.
package scenarios

import "embed"

// FS holds the scenario files, in a folder for each topic.
//
//go:embed */*.yaml
var FS embed.FS
