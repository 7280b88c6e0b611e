name: Check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  # The oldest release that Cargo.toml allows.
  RUSTUP_TOOLCHAIN: "1.95"
  CARGO_INCREMENTAL: "0"
  CARGO_PROFILE_DEV_DEBUG: "false"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    steps:
      # The tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - if: runner.os == 'Linux'
        run: .ci/run
      # The fuzzer's C++ is only built on Linux.
      - if: runner.os != 'Linux'
        run: cargo clippy --locked --workspace --exclude engine-core-fuzz --all-targets -- -D warnings
      - if: runner.os != 'Linux'
        run: cargo test --locked --workspace --exclude engine-core-fuzz --no-fail-fast

  windows-zip:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target x86_64-pc-windows-gnu
      - run: sudo apt-get update && sudo apt-get install -y g++-mingw-w64-x86-64-posix zip
      - run: packaging/windows
      - uses: actions/upload-artifact@v4
        with:
          name: map-editor-windows
          path: target/dist/*.zip
