# A tag such as v1.2.3 builds the binaries, tries each, and drafts a release.
name: Release
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # In a container with glibc 2.35, so that the binaries run on older systems too.
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, container: "buildpack-deps:jammy" }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, container: "buildpack-deps:jammy" }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run: { shell: bash }
    env:
      NAME: tooljury-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
      - uses: dtolnay/rust-toolchain@stable
      - run: cargo install --locked --path . --root "$NAME"
      - run: |
          "$NAME/bin/tooljury" scan tasks/library/tools.json --jury lexical --out trial.json
          "$NAME/bin/tooljury" verify trial.json results/*.json
          "$NAME/bin/tooljury" man --out-dir "$NAME/share/man/man1"
          cp README.md SPEC.md LICENSE "$NAME"
          tar --exclude '.crates*' -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: "*.tar.gz"

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: |
          sha256sum -- *.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes -- *.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
