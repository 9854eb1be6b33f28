#!/usr/bin/env bash
# Writes the generated files under the given root, by default the repository itself.
set -euo pipefail
cd "$(dirname "$0")/.."
root=${1:-.}

go build -C hack/tools -o ../../bin/tools/ tool

rm -rf "$root/operator/config/crd"
bin/tools/controller-gen object crd paths=./api/... \
  output:object:dir="$root/api/v1alpha1" output:crd:dir="$root/operator/config/crd"
(
  cd "$root/operator/config/crd"
  printf '%s\n' "apiVersion: kustomize.config.k8s.io/v1beta1" "kind: Kustomization" "resources:" >kustomization.yaml
  printf '  - %s\n' *_*.yaml | LC_ALL=C sort >>kustomization.yaml
)
bin/tools/controller-gen rbac:roleName=manager-role paths=./operator/internal/... \
  output:rbac:dir="$root/operator/config/rbac"

make --silent build
[[ $root == . ]] || cp -R docs "$root/"
CGO_ENABLED=0 go run ./hack/docgen "$root/docs"
