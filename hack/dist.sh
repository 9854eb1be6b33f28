#!/usr/bin/env bash
# Usage: dist.sh "OS/ARCH ..." PACKAGE...
set -euo pipefail
cd "$(dirname "$0")/.."
platforms=$1
shift

version=$(git describe --tags --always --dirty 2>/dev/null || echo unknown)
rm -rf dist
for platform in $platforms; do
  name=bmclab-$version-${platform/\//-}
  export CGO_ENABLED=0 GOARCH=${platform#*/}
  GOOS=${platform%/*} go build -buildvcs=auto -trimpath -ldflags=-s -o "dist/$name/bin/" "$@"
  if [[ $platform != linux/* ]]; then
    # The kind backend puts these into containers.
    GOOS=linux go build -buildvcs=auto -trimpath -ldflags=-s -o "dist/$name/bin/linux/" ./e2e/cmd/bmclab-agent ./operator/cmd/metal-operator ./redfishsim/cmd/...
  fi
  # The docs refer to the example scenarios and to the manifests.
  tar -c --exclude='*.go' LICENSE README.md docs scenarios operator/config operator/overlays redfishsim/deploy | tar -C "dist/$name" -x
  tar -C dist -czf "dist/$name.tar.gz" "$name"
  rm -r "dist/$name"
done

cd dist
if command -v sha256sum >/dev/null; then sha256sum -- *.tar.gz; else shasum -a 256 -- *.tar.gz; fi | tee SHA256SUMS
