# Builds a wheel, a bare program and a VS Code extension for each platform. A run started by hand
# leaves them as its artifacts; a tag also drafts a release with them. Nothing goes to a registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, platform: linux-x64 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, platform: linux-arm64 }
          - { os: macos-15-intel, target: x86_64-apple-darwin, platform: darwin-x64 }
          - { os: macos-15, target: aarch64-apple-darwin, platform: darwin-arm64 }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, platform: win32-x64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 75
    defaults:
      run:
        shell: bash
    env:
      PLATFORM: ${{ matrix.platform }}
      PROGRAM: ${{ matrix.platform == 'win32-x64' && 'adflint.exe' || 'adflint' }}
      # A few percent faster, for a build too slow to ask of people who install from source.
      CARGO_PROFILE_RELEASE_LTO: fat
      CARGO_PROFILE_RELEASE_CODEGEN_UNITS: 1
      # Keeps the hot code together, and avoids jumps that virtual machines predict badly.
      CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUSTFLAGS: >-
        -C jump-tables=no
        -C llvm-args=-enable-ext-tsp-block-placement
        -C llvm-args=-enable-split-machine-functions
        -C link-arg=-Wl,-z,keep-text-section-prefix
      # So that the program needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false

      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: "1.95"
          rustup-components: llvm-tools
          # In a container with glibc 2.17, so that it runs on old Linux too.
          manylinux: "2014"
          # Builds twice: the first program records which code is hot, and the second is optimised for it.
          args: --release --pgo --interpreter python3.12 --out wheels

      - name: Install the wheel and try it
        run: |
          python -m pip install --no-index --find-links wheels --target installed adflint
          "installed/bin/$PROGRAM" check examples

      - name: Pack the same program alone and as an extension
        run: |
          mkdir release
          cp wheels/*.whl release
          cp LICENSE installed/bin
          if [ "$RUNNER_OS" = Windows ]; then
            (cd installed/bin && 7z a "../../release/adflint-$PLATFORM.zip" "$PROGRAM" LICENSE)
          else
            tar -czf "release/adflint-$PLATFORM.tar.gz" -C installed/bin "$PROGRAM" LICENSE
          fi
          cd editors/vscode
          npm ci
          npm run package -- "../../installed/bin/$PROGRAM"
          cp adflint.vsix "../../release/adflint-$PLATFORM.vsix"

      - uses: actions/upload-artifact@v4
        with:
          name: adflint-${{ matrix.platform }}
          path: release
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: release
          merge-multiple: true
      - name: Draft the release
        working-directory: release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- * >../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./* ../SHA256SUMS
