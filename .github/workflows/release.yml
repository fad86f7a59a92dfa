# Builds a wheel and an archive for each system, tries the wheel there, and keeps both as artifacts of the run.
# It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    env:
      # The Windows executable then needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: "1.95"
          # On Linux this builds in a container with glibc 2.17.
          manylinux: "2014"
          args: --release --out dist
      - name: Try the wheel
        run: |
          python -m pip install --no-index --find-links dist disprove
          python .ci/smoke.py disprove
      - name: Put the same executable in an archive
        env:
          NAME: disprove-${{ matrix.target }}
          FORMAT: ${{ runner.os == 'Windows' && 'zip' || 'gztar' }}
        run: |
          mkdir "$NAME"
          cp -r README.md LICENSE docs "$NAME"
          python -c 'import shutil, sys; shutil.copy(shutil.which("disprove"), sys.argv[1])' "$NAME"
          python -c 'import shutil, sys; shutil.make_archive(*sys.argv[1:])' "archives/$NAME" "$FORMAT" . "$NAME"
      - uses: actions/upload-artifact@v7
        with:
          name: disprove-${{ matrix.target }}
          path: |
            dist/*.whl
            archives/*
          if-no-files-found: error
