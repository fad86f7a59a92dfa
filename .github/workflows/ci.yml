name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        script: [run, install]
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: .ci/${{ matrix.script }}
