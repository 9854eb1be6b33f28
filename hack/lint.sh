#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")/.."

echo "golangci-lint"
go build -C hack/lint -o ../../bin/tools/ tool
bin/tools/golangci-lint run ./...

echo "go vet"
go vet ./...
# Nothing here runs on macOS, so at least its files must compile.
GOOS=darwin go vet ./internal/supervise ./e2e/lab/local ./e2e/lab/kind/agent

echo "generated files"
fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT
hack/generate.sh "$fresh"
for path in api/v1alpha1/zz_generated.deepcopy.go operator/config/crd operator/config/rbac/role.yaml docs; do
  diff -ru "$path" "$fresh/$path" || { echo "$path is out of date: run 'make generate'" >&2; exit 1; }
done
go mod tidy -diff
