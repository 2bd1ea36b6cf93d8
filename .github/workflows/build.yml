name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  debian:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    container:
      image: debian:12
      # The install test hides LLVM in a mount namespace.
      options: --cap-add SYS_ADMIN --security-opt apparmor=unconfined
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: git config --global --add safe.directory '*'
      - run: .ci/run

  # ./dev makes the environment of environment.yml on each of these.
  package:
    name: ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - if: runner.os == 'Windows'
        uses: ilammy/msvc-dev-cmd@v1
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ./dev test
      - run: ./dev package
      - name: Run the unpacked binary, with the environment removed
        run: |
          rm -rf build-tools
          mkdir unpacked
          tar -xzf build/package/*.tar.gz -C unpacked --strip-components 1
          unpacked/bin/hlsl-layout show docs/examples/lighting.hlsl >shown
          grep 'cbuffer Frame' shown
      - name: Check that it starts on older systems than this one
        run: |
          case $RUNNER_OS in
          Linux) test/install/symbols unpacked 2.28 ;;
          Windows) ls unpacked/bin/vcruntime140.dll unpacked/bin/msvcp140.dll ;;
          macOS) vtool -show-build unpacked/bin/hlsl-layout | grep 'minos 11\.0' ;;
          esac
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: build/package/
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [debian, package]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Check that the tag is the version, and the checksums
        run: |
          ls "hlsl-layout-${GITHUB_REF_NAME#v}"-*.tar.gz
          sha256sum --check ./*.sha256
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes hlsl-layout-*
        env:
          GH_TOKEN: ${{ github.token }}
