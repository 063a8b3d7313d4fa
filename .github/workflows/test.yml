name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        # Node 20 comes with npm 10, and Node 24 with npm 11.
        node: ["20", "24"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/setup
        with:
          node-version: ${{ matrix.node }}
      - run: npm run lint
        if: runner.os == 'Linux'
      - run: npm run types
      - run: npm test
      - run: npm run test:install

  editor:
    strategy:
      fail-fast: false
      matrix:
        code-server: [oldest, newest]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      CODE_SERVER: ${{ matrix.code-server }}
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/setup
      # The tests install code-server with it.
      - uses: mamba-org/setup-micromamba@v2
      - run: npm run test:editor
