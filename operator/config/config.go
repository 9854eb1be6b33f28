// Package config embeds the operator's generated manifests.
package config

import (
	"embed"
	"io/fs"
)

//go:embed crd/*.yaml
var manifests embed.FS

// CRDs is a folder with one CustomResourceDefinition a file.
var CRDs, _ = fs.Sub(manifests, "crd")

// Role is the ClusterRole that an instance needs.
//
//go:embed rbac/role.yaml
var Role []byte
