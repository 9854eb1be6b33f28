.DEFAULT_GOAL := help

# ARGS is passed to `bmclab run`, as in: make e2e ARGS="--tag core --out out"
ARGS ?=
# PARALLEL is how many scenarios run at once.
PARALLEL ?= 4

.PHONY: help
help: ## Print this help
	@awk -F':.*## ' '/^[a-z0-9-]+:.*## / {printf "  make %-10s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

.PHONY: build
build: ## Build bmclab, redfishsim, metal-operator and kubectl-metal into bin/
	go build -o bin/ ./e2e/cmd/... ./operator/cmd/... ./redfishsim/cmd/...

.PHONY: e2e
e2e: build ## Run the bundled scenarios on a local control plane
	bin/bmclab run --parallel $(PARALLEL) $(ARGS)

.PHONY: test
test: ## Run the unit, controller and command-line tests, and the Ginkgo suite
	hack/test.sh

.PHONY: lint
lint: ## Run golangci-lint and go vet, and check that generated files are up to date
	hack/lint.sh

.PHONY: generate
generate: ## Regenerate the CRDs, the RBAC role and the deep copies
	hack/generate.sh

.PHONY: clean
clean: ## Remove bin/
	rm -rf bin
