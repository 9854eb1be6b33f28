#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")/.."

# These two drive built programs, which the race detector cannot see into.
with_programs='/e2e$|/e2e/cmd/bmclab$'

packages=$(go list ./...)
# shellcheck disable=SC2046 # one word for each package
go test -race $(grep -Ev "$with_programs" <<<"$packages")
# The test cache does not know that these depend on the programs' sources.
# shellcheck disable=SC2046
go test -count=1 -timeout=20m $(grep -E "$with_programs" <<<"$packages")
