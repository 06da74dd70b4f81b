name: Release

on:
  push:
    tags: ["v[0-9]*"]
  # A rehearsal: it makes the archives and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-pc-windows-gnu, os: ubuntu-24.04, cross: true }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-apple-darwin, os: macos-latest, cross: true }
          # musl, so that one file runs on every distribution.
          - { target: x86_64-unknown-linux-musl, os: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, os: ubuntu-24.04-arm }
          - { target: aarch64-linux-android, os: ubuntu-24.04, cross: true }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
      - name: Compare the tag with Cargo.toml
        if: github.event_name == 'push'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET" --no-self-update
      - name: Set up the Android NDK
        if: endsWith(matrix.target, '-android')
        # API level 24 is Android 7, the oldest that Termux runs on. bindgen is for QuickJS.
        run: |
          ndk=$ANDROID_NDK_LATEST_HOME/toolchains/llvm/prebuilt/linux-x86_64
          {
            echo "CC_aarch64_linux_android=$ndk/bin/${TARGET}24-clang"
            echo "AR_aarch64_linux_android=$ndk/bin/llvm-ar"
            echo "CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$ndk/bin/${TARGET}24-clang"
            echo "BINDGEN_EXTRA_CLANG_ARGS_aarch64_linux_android=--sysroot=$ndk/sysroot --target=${TARGET}24"
          } >> "$GITHUB_ENV"
      - run: deploy/build-for "$TARGET"
      - name: See that it starts
        if: ${{ !matrix.cross }}
        run: '"target/$TARGET/release/mcbe-agent" --version'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/${{ matrix.target }}/release/mcbe-agent${{ contains(matrix.target, '-windows-') && '.exe' || '' }}
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: "*64-*"
          path: binaries
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: deploy/package binaries
      - if: github.event_name != 'push'
        uses: actions/upload-artifact@v4
        with:
          name: archives
          path: target/packages
      - if: github.event_name == 'push'
        env:
          GH_TOKEN: ${{ github.token }}
        run: >-
          gh release create "$GITHUB_REF_NAME" target/packages/* --verify-tag --generate-notes
          --prerelease=${{ contains(github.ref_name, '-') }}
