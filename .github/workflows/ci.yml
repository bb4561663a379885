name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      # A test fails if any other program that it needs is missing.
      JUDGE_TESTS_MAY_LACK: kotlinc pypy3 mcs mono tmux gdb python2 ${{ matrix.os != 'ubuntu-latest' && 'verifyproblem' || '' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "21"
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v5
        with:
          node-version: "22"
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install -y clang libc++-dev libc++abi-dev pypy3
          sudo apt-get install -y --no-install-recommends texlive-luatex texlive-latex-extra \
            texlive-fonts-recommended texlive-plain-generic lmodern fonts-nanum tidy dvisvgm
          pipx install problemtools==1.20260907
      # The version that .ci/run lints with; a newer one brings new lints.
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt && rustup default 1.95.0
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked --no-fail-fast

  build:
    if: startsWith(github.ref, 'refs/tags/')
    needs: test
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          # Needs no Visual C++ runtime on the user's machine.
          - { os: windows-latest, target: x86_64-pc-windows-msvc, rustflags: -Ctarget-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable && rustup target add "$TARGET"
      - run: cargo build --locked --release --target "$TARGET"
      - name: Pack
        run: |
          mkdir archives
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "archives/judge-$TARGET.zip" LICENSE README.md "./target/$TARGET/release/judge.exe"
          else
            tar -czf "archives/judge-$TARGET.tar.gz" LICENSE README.md -C "target/$TARGET/release" judge
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: archives/*

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum judge-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes judge-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
