#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")/.."

# These build the programs and run them. The test cache cannot see that, so they always run.
suite=./e2e
with_programs=(./e2e/cmd/bmclab ./e2e/labtest)
# Ironic and Ansible keep a core busy, which the tests beside them would feel.
clients=./redfishsim/internal/clients
# `make compat` runs this one.
apart=./hack/compat

others=$(go list ./... | grep -Fxv "$(go list $suite "${with_programs[@]}" $clients $apart)")
# shellcheck disable=SC2086 # one word for each package
go test -race $others
go test -race -timeout=20m $clients
# Scenarios mostly wait, so even two cores can run five at once.
go run github.com/onsi/ginkgo/v2/ginkgo --race --procs=5 --timeout=30m $suite
# Without cgo, they share their compiled packages with `make build`. They too wait for much of their time.
CGO_ENABLED=0 go test -count=1 -timeout=20m -parallel=4 "${with_programs[@]}"
