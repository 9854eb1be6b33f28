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
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$
          msg: a check has no clock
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
            - {pkg: github.com/bmclab-dev/bmclab/e2e/internal/browsertest, desc: it is for tests}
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
        # In the harness, data flows one way: scenario, lab, history, check, report.
        # The lab makes the history, so it imports that type. Nothing after the lab may reach back to act on it.
        scenario:
          files: ["${base-path}/e2e/scenario/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/bmclab-dev/bmclab/e2e/lab, desc: a scenario is read before there is a lab}
            - {pkg: github.com/bmclab-dev/bmclab/e2e/check, desc: a scenario knows nothing of its verdict}
            - {pkg: github.com/bmclab-dev/bmclab/e2e/report, desc: a scenario knows nothing of its verdict}
        lab:
          files: ["${base-path}/e2e/lab/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/bmclab-dev/bmclab/e2e/check, desc: "the lab acts and records, and judges nothing"}
            - {pkg: github.com/bmclab-dev/bmclab/e2e/report, desc: "the lab acts and records, and judges nothing"}
        history:
          files: ["${base-path}/e2e/history/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/bmclab-dev/bmclab/e2e, desc: the history is evidence alone}
            - {pkg: github.com/bmclab-dev/bmclab/internal/supervise, desc: reading the history acts on no process}
        check:
          files: ["${base-path}/e2e/check/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/bmclab-dev/bmclab/e2e/lab, desc: a check is a function of the history}
            - {pkg: github.com/bmclab-dev/bmclab/e2e/report, desc: a check is a function of the history}
            - {pkg: github.com/bmclab-dev/bmclab/internal/supervise, desc: a check has no side effect}
            - {pkg: os, desc: a check has no side effect}
            - {pkg: k8s.io/client-go, desc: a check has no side effect}
            - {pkg: sigs.k8s.io/controller-runtime, desc: a check has no side effect}
        report:
          files: ["${base-path}/e2e/report/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/bmclab-dev/bmclab/e2e/lab, desc: "a report shows results, and cannot reach the lab"}
            - {pkg: k8s.io/client-go, desc: "a report shows results, and cannot reach the lab"}
            - {pkg: sigs.k8s.io/controller-runtime, desc: "a report shows results, and cannot reach the lab"}
  exclusions:
    presets: [std-error-handling]
    rules:
      - {linters: [forbidigo], text: scope package, path-except: ^operator/}
      - {linters: [forbidigo], text: no clock, path-except: ^e2e/check/}
      - {linters: [forbidigo], path: ^operator/internal/scope/}
      - {linters: [forbidigo], path: _test\.go$}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
