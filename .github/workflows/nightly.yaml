name: nightly

on:
  schedule: [{cron: "17 2 * * *"}]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  make:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-24.04
    timeout-minutes: 150
    strategy:
      fail-fast: false
      matrix:
        include:
          - {target: explore, args: --for 1h --out out}
          - {target: sweep, args: --strict --out out}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - run: make ${{ matrix.target }} SWEEP="--sweep all" ARGS="${{ matrix.args }}"
      - name: Upload the findings and reports
        if: ${{ failure() }}
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: out/
