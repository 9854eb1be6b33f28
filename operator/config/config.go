// Package config embeds the operator's generated manifests.
package config

import "embed"

// CRDs holds one CustomResourceDefinition a file, under crd/.
//
//go:embed crd/*.yaml
var CRDs embed.FS

// Role is the ClusterRole that an instance needs.
//
//go:embed rbac/role.yaml
var Role []byte
