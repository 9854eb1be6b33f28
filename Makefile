.DEFAULT_GOAL := help

# ARGS is passed to `bmclab run`, as in: make e2e ARGS="--tag core --out out"
ARGS ?=
# The bundled scenarios get no notes. ARGS may name other scenarios or another operator, which might.
RUN_ARGS = $(or $(ARGS),--strict)
# VERBOSE=1 prints every step of the scenarios that pass.
BRIEF = $(if $(filter-out 0,$(VERBOSE)),,--brief)
# PARALLEL is how many scenarios run at once. They mostly wait: four leave two cores half idle.
PARALLEL ?= 5
# SWEEP chooses the points of `make sweep`.
SWEEP ?= --sweep all --sweep-sample 12 --seed 1
PROGRAMS = ./e2e/cmd/... ./operator/cmd/... ./redfishsim/cmd/...
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
# NODE_IMAGE replaces kind's published node image.
NODE_IMAGE ?=
# ENGINE is docker or podman. The default is the one that bmclab would take.
ifneq ($(filter docker podman,$(ENGINE)),)
export KIND_EXPERIMENTAL_PROVIDER = $(ENGINE)
endif
ENGINE ?= $(or $(KIND_EXPERIMENTAL_PROVIDER),$(shell docker version --format '{{.Server.Components}}' >/dev/null 2>&1 && echo docker),podman)
KIND_FLAGS = --backend kind $(if $(NODE_IMAGE),--node-image $(NODE_IMAGE))
LINUX_BIN = $(if $(filter Linux,$(shell uname -s)),bin,bin/linux)

.PHONY: help
help: ## Print this help
	@awk -F':.*## ' '/^[a-z0-9-]+:.*## / {printf "  make %-10s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

.PHONY: build
build: ## Build the programs into bin/, as static executables
	CGO_ENABLED=0 go build -o bin/ $(PROGRAMS)

.PHONY: e2e
e2e: build ## Run the bundled scenarios on a local control plane; VERBOSE=1 prints their steps
	bin/bmclab run --parallel $(PARALLEL) $(BRIEF) $(RUN_ARGS)

.PHONY: build-linux
build-linux: build # Containers need Linux executables, which other systems build apart.
ifneq ($(shell uname -s),Linux)
	CGO_ENABLED=0 GOOS=linux go build -o $(LINUX_BIN)/ ./e2e/cmd/bmclab-agent ./operator/cmd/metal-operator ./redfishsim/cmd/...
endif

.PHONY: e2e-kind
e2e-kind: build-linux ## Run the bundled scenarios on kind
	bin/bmclab run $(KIND_FLAGS) $(BRIEF) $(RUN_ARGS)

.PHONY: kind-up
kind-up: build-linux ## Leave a sharded kind cluster running, with simulated BMCs; `bin/bmclab down` removes it
	bin/bmclab up $(KIND_FLAGS) $(ARGS)

.PHONY: node-image
node-image: ## Build a kind node image without a registry; use it with NODE_IMAGE=localhost/bmclab-node
	hack/node-image/build.sh $(or $(NODE_IMAGE),localhost/bmclab-node)

.PHONY: images
images: build-linux ## Build the images localhost/metal-operator:dev and localhost/redfishsim:dev
	$(ENGINE) build --tag localhost/metal-operator:dev --file operator/Dockerfile $(LINUX_BIN)
	$(ENGINE) build --tag localhost/redfishsim:dev --file redfishsim/Dockerfile $(LINUX_BIN)

.PHONY: test
test: ## Run the unit, controller and command-line tests, the Ginkgo suite, and `make compat`
	hack/test.sh
	$(MAKE) compat

# It is verbose, so that a skipped check shows.
.PHONY: compat
compat: ## Check that what was released still works, against its source in the git history
	CGO_ENABLED=0 go test -count=1 -timeout=30m -v ./hack/compat

.PHONY: test-kind
test-kind: ## Test the kind backend itself, with the image of `make node-image`
	KIND_EXPERIMENTAL_PROVIDER=$(ENGINE) BMCLAB_TEST_NODE_IMAGE=$(or $(NODE_IMAGE),localhost/bmclab-node) \
		CGO_ENABLED=0 go test -count=1 -timeout=30m -run '$(or $(RUN),^TestOnKind)' ./e2e/cmd/bmclab

.PHONY: mutants
mutants: ## Build broken operators, and show that a bundled scenario catches each
	CGO_ENABLED=0 go run ./hack/mutants $(ARGS)

.PHONY: sweep
sweep: build ## Perturb the scenarios tagged sweep at a sample of their points; SWEEP="--sweep all" takes every one
	bin/bmclab run --parallel $(PARALLEL) --tag sweep $(SWEEP) $(RUN_ARGS)

.PHONY: explore
explore: build ## Look for the bugs that no scenario was written for; ARGS="--for 1h" looks for longer
	bin/bmclab explore --parallel $(PARALLEL) $(ARGS)

.PHONY: bench
bench: build ## Measure speed and memory, for about 45 minutes; ARGS="--only scale" picks a group
	CGO_ENABLED=0 go run ./hack/bench $(ARGS)

.PHONY: install
install: ## Install the programs into GOBIN
	CGO_ENABLED=0 go install $(PROGRAMS)

.PHONY: dist
dist: ## Write an archive for each of PLATFORMS, and their checksums, into dist/
	hack/dist.sh "$(PLATFORMS)" $(PROGRAMS)

.PHONY: lint
lint: ## Run golangci-lint and go vet, and check that generated files are up to date
	hack/lint.sh

.PHONY: generate
generate: ## Regenerate the CRDs, the RBAC role, the deep copies and the reference tables in docs/
	hack/generate.sh

.PHONY: clean
clean: ## Remove bin/ and dist/
	rm -rf bin dist
