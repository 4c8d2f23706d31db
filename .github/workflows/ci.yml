name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    name: ${{ matrix.steps }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        # The steps of one job share a compile.
        steps: [build lint, test fuzz, race, cross]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false # It has one key for all jobs, and each compiles something else.
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/go-build
            ~/go/pkg/mod
          key: go ${{ matrix.steps }} ${{ hashFiles('go.mod', 'go.sum') }}
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run ${{ matrix.steps }}

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          args: |
            testdata/app
            --set=replicaCount=2
            --strict
