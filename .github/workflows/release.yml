# A tag such as v0.2.0 builds every package, and drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]

jobs:
  package:
    strategy:
      matrix:
        include:
          # An older system, so that the program needs no new C library.
          - { os: ubuntu-latest, container: "ubuntu:22.04", kinds: deb tar }
          - { os: ubuntu-latest, kinds: web }
          - { os: windows-latest, kinds: windows }
          - { os: macos-latest, kinds: macos }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - name: Install what the container lacks
        if: matrix.container
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends build-essential ca-certificates curl git python3 xz-utils
          curl --proto '=https' --silent --show-error --fail https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown --no-self-update && rustup default stable
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid | sed 's/.*[#@]//')"
      - name: Build
        env:
          KINDS: ${{ matrix.kinds }}
        run: for kind in $KINDS; do scripts/package "$kind"; done
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.kinds }}
          path: target/packages/
          if-no-files-found: error

  release:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*
