#!/usr/bin/env bash
# Installs from a clone of the last commit, removes the clone, and uses the programs in an empty folder.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git clone --quiet "file://$PWD" "$work/clone"
GOBIN=$work/bin make -C "$work/clone" install
rm -rf "$work/clone"

mkdir "$work/empty"
cd "$work/empty"
export PATH=$work/bin:$PATH
for program in bmclab bmclab-agent redfishsim metal-operator kubectl-metal; do
  $program --version
done
bmclab new first
bmclab run first.yaml
bmclab run --tag core --parallel 3
