name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  make:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        target: [lint, test, e2e, e2e-kind, mutants, sweep]
    env:
      BMCLAB_REQUIRE_COMPAT: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          fetch-depth: 0 # the compatibility checks take the releases from the history
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - name: Install the outside Redfish clients
        if: matrix.target == 'test'
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy --no-install-recommends python3-sushy redfishtool
      - name: Unpack promtool, without starting Prometheus
        if: matrix.target == 'test'
        working-directory: ${{ runner.temp }}
        run: |
          package=prometheus
          if apt-cache show promtool 2>/dev/null | grep -x 'Package: promtool' >/dev/null; then package=promtool; fi
          apt-get download -q "$package"
          dpkg -x "$package"_*.deb prometheus
          echo "$PWD/prometheus/usr/bin" >>"$GITHUB_PATH"
          echo BMCLAB_REQUIRE_PROMTOOL=1 >>"$GITHUB_ENV"
      - name: Let the browser make its sandbox
        if: matrix.target == 'test'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Raise the inotify limits for kind's five nodes
        if: matrix.target == 'e2e-kind'
        run: sudo sysctl fs.inotify.max_user_instances=512 fs.inotify.max_user_watches=524288
      - run: make ${{ matrix.target }} ARGS="${{ startsWith(matrix.target, 'e2e') && '--strict --out out' || '' }}"
      - name: Upload the reports
        if: ${{ !cancelled() && startsWith(matrix.target, 'e2e') }}
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}-reports
          path: out/
