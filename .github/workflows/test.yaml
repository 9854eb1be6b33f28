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
        target: [lint, test, e2e, e2e-kind]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - name: Install the outside Redfish clients
        if: matrix.target == 'test'
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy --no-install-recommends python3-sushy redfishtool
      - run: make ${{ matrix.target }} ARGS="--out out"
      - name: Upload the reports
        if: ${{ !cancelled() && startsWith(matrix.target, 'e2e') }}
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}-reports
          path: out/
