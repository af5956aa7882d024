name: Release

on:
  release:
    types: [published]

permissions:
  contents: write

jobs:
  bundle:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      TAG: ${{ github.event.release.tag_name }}
      BUNDLE: ktour-linux-x86_64.tar.gz
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/bundle "$BUNDLE"
      - run: scripts/test-bundle "$BUNDLE"
      - run: gh release upload "$TAG" "$BUNDLE" --clobber
        env:
          GH_TOKEN: ${{ github.token }}
