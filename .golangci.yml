version: "2"

run:
  tests: true

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/bmclab-dev/bmclab]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - ginkgolinter
    - gocognit
    - gocritic
    - godox
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      dot-import-whitelist:
        - github.com/onsi/ginkgo/v2
        - github.com/onsi/gomega
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(client\.New|client\.NewWithWatch|cache\.New|manager\.New|controllerruntime\.NewManager|manager\.Manager\.(GetClient|GetAPIReader|GetCache))$
          msg: the operator gets its Kubernetes clients from the scope package only
    depguard:
      rules:
        api:
          files: ["${base-path}/api/**"]
          list-mode: lax
          allow: [github.com/bmclab-dev/bmclab/api]
          deny:
            - {pkg: github.com/bmclab-dev/bmclab, desc: api imports nothing of ours}
        redfishsim:
          files: ["${base-path}/redfishsim/**", "!${base-path}/redfishsim/internal/clients/*_test.go"]
          list-mode: lax
          allow: [github.com/bmclab-dev/bmclab/redfishsim, github.com/bmclab-dev/bmclab/internal/plaintext, github.com/bmclab-dev/bmclab/internal/yamljson]
          deny:
            - {pkg: github.com/bmclab-dev/bmclab, desc: redfishsim imports nothing of ours but plaintext and yamljson}
            - {pkg: k8s.io, desc: redfishsim imports nothing of Kubernetes}
            - {pkg: sigs.k8s.io, desc: redfishsim imports nothing of Kubernetes}
        test-helpers:
          files: ["!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/bmclab-dev/bmclab/operator/internal/controller/controllertest, desc: it is for tests}
        operator:
          files: ["${base-path}/operator/**", "!$test", "!**/controllertest/*.go"]
          list-mode: lax
          allow:
            - github.com/bmclab-dev/bmclab/api
            - github.com/bmclab-dev/bmclab/operator
            - github.com/bmclab-dev/bmclab/internal/plaintext
          deny:
            - {pkg: github.com/bmclab-dev/bmclab, desc: "the operator imports api and plaintext, and redfishsim only in tests"}
            - {pkg: k8s.io/client-go/dynamic, desc: clients come from the scope package}
            - {pkg: k8s.io/client-go/kubernetes$, desc: clients come from the scope package}
        operator-tests:
          files: ["${base-path}/operator/**"]
          list-mode: lax
          deny:
            - {pkg: github.com/bmclab-dev/bmclab/e2e, desc: the operator knows nothing of the harness}
        e2e:
          files: ["${base-path}/e2e/**", "${base-path}/scenarios/**", "${base-path}/internal/**"]
          list-mode: lax
          allow: [github.com/bmclab-dev/bmclab/operator$, github.com/bmclab-dev/bmclab/operator/config$]
          deny:
            - {pkg: github.com/bmclab-dev/bmclab/operator, desc: "e2e shares no code with the operator, so that a bug cannot hide in both"}
  exclusions:
    presets: [std-error-handling]
    rules:
      - {linters: [forbidigo], path-except: ^operator/}
      - {linters: [forbidigo], path: ^operator/internal/scope/}
      - {linters: [forbidigo], path: _test\.go$}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
