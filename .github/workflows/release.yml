# On a tag such as v0.2.0: binaries for three systems, and an image for two architectures.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  binary:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, name: linux-x86_64, file: mishu }
          - { runner: ubuntu-22.04-arm, name: linux-aarch64, file: mishu }
          - { runner: macos-latest, name: macos-aarch64, file: mishu }
          - { runner: windows-latest, name: windows-x86_64, file: mishu.exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - run: cargo +stable build --profile dist --locked
      - run: tar -czf "mishu-${{ matrix.name }}.tar.gz" LICENSE -C target/dist "${{ matrix.file }}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: mishu-*.tar.gz

  # Each is built on its own architecture, since an emulated build would take hours.
  image:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, architecture: amd64 }
          - { runner: ubuntu-24.04-arm, architecture: arm64 }
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v5
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - run: |
          tag="ghcr.io/${GITHUB_REPOSITORY,,}:$GITHUB_REF_NAME-${{ matrix.architecture }}"
          docker build --tag "$tag" .
          docker push "$tag"

  publish:
    needs: [binary, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    steps:
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - run: |
          image="ghcr.io/${GITHUB_REPOSITORY,,}"
          docker buildx imagetools create --tag "$image:$GITHUB_REF_NAME" --tag "$image:latest" \
            "$image:$GITHUB_REF_NAME-amd64" "$image:$GITHUB_REF_NAME-arm64"
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum mishu-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes mishu-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
