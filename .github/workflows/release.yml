# Builds and publishes a release. docs/releasing.md says how to make one.
#
# Set these in the repository first:
#   IMAGE_REGISTRY       A variable with the registry's host, such as registry.example.com
#   IMAGE_NAME           A variable with the image's path there, such as ml/berth
#   REGISTRY_USERNAME    A secret with the name of an account that may push the image
#   REGISTRY_PASSWORD    A secret with its password
#
# For the tag v1.2.3, the scripts in deploy/release make these files. They go on the GitHub release, with SHA256SUMS.
#   berth-1.2.3-linux-ARCH.tar.gz    The program, for amd64 and for arm64, built on Debian 12
#   berth-1.2.3.tgz                  The Helm chart, with the release's image as its default
#   berth-1.2.3-py3-none-any.whl     The Python package
#
# The wheel does not go to PyPI, where the name `berth` belongs to another project.
#
# The image is IMAGE_REGISTRY/IMAGE_NAME:1.2.3, for both processors. The stage `prebuilt` of deploy/Dockerfile makes it
# from the archives' programs.
#
# This workflow has never run on GitHub. It passes actionlint 1.7.12 with shellcheck, and these parts have worked on
# Debian 12 on amd64, with a debug build:
#   - Each script in deploy/release, the chart's with Helm 3.19 and 4.2.
#   - `berth dev --fake-nodes 2` from the unpacked archive. Tasks ran on it from that program, from the installed wheel,
#     and from the package installed with `pip install 'git+file:///PATH#subdirectory=sdk/python'`.
#   - A dry run of the packaged chart against Kubernetes 1.34.
#   - The stage `prebuilt`, with `buildah build --isolation chroot` 1.28, and `berth --version` in the image as its
#     user. A root folder made by `debootstrap` stood in for `debian:bookworm-slim`.
#   - The default stage in the same way, with a script in place of `cargo` that copied the built program.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  IMAGE: ${{ vars.IMAGE_REGISTRY }}/${{ vars.IMAGE_NAME }}

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: deploy/release/check-version "$GITHUB_REF_NAME"
      - name: Check the settings before the long builds
        env:
          IMAGE_REGISTRY: ${{ vars.IMAGE_REGISTRY }}
          IMAGE_NAME: ${{ vars.IMAGE_NAME }}
          REGISTRY_USERNAME: ${{ secrets.REGISTRY_USERNAME != '' && 'set' || '' }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD != '' && 'set' || '' }}
        run: |
          : "${IMAGE_REGISTRY:?set this repository variable}"
          : "${IMAGE_NAME:?set this repository variable}"
          : "${REGISTRY_USERNAME:?set this repository secret}"
          : "${REGISTRY_PASSWORD:?set this repository secret}"

  binary:
    needs: check
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # The image's Debian. The runner's own C library is newer, so a program built on it might not start there.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: cargo build --release --locked --package berth
      - run: deploy/release/archive target/release/berth target/dist
      - uses: actions/upload-artifact@v7
        with:
          name: release-binary-${{ matrix.runner }}
          path: target/dist
          if-no-files-found: error

  chart-and-wheel:
    needs: check
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: deploy/release/chart "$IMAGE" target/dist
      - run: deploy/release/wheel target/dist
      - uses: actions/upload-artifact@v7
        with:
          name: release-chart-and-wheel
          path: target/dist
          if-no-files-found: error

  image:
    # The first job that publishes, so it waits for all that builds.
    needs: [binary, chart-and-wheel]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: release-binary-*
          merge-multiple: true
          path: target/dist
      - run: deploy/release/image-context target/image target/dist/berth-*-linux-*.tar.gz
      - run: python3 -m compatibility check target/image/amd64/berth
      - uses: docker/setup-qemu-action@v4
      - uses: docker/setup-buildx-action@v4
      - uses: docker/login-action@v4
        with:
          registry: ${{ vars.IMAGE_REGISTRY }}
          username: ${{ secrets.REGISTRY_USERNAME }}
          password: ${{ secrets.REGISTRY_PASSWORD }}
      - name: Build and push the image
        run: |
          docker buildx build --file deploy/Dockerfile --target prebuilt \
            --platform linux/amd64,linux/arm64 --tag "$IMAGE:${GITHUB_REF_NAME#v}" --push target/image

  publish:
    needs: image
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      # `gh` finds the repository through the checkout.
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: release-*
          merge-multiple: true
          path: target/dist
      - run: sha256sum berth-* > SHA256SUMS
        working-directory: target/dist
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes target/dist/*
        env:
          GH_TOKEN: ${{ github.token }}
