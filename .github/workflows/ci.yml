name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # deploy/check takes its validators from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: bash .ci/run
      - name: Security advisories, which need the network
        run: PATH=$PATH:$HOME/.cache/mcbe-agent-tools/bin cargo deny check advisories
        continue-on-error: true
