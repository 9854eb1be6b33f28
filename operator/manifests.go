// Package operator embeds the kustomize folders that deploy the operator.
package operator

import "embed"

// Manifests holds config/ and overlays/.
//
//go:embed config/*/*.yaml overlays/*/*.yaml
var Manifests embed.FS
