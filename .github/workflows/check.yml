name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest] # The tests assume a POSIX shell.
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          # The last is `python`. The upgrade tests move an install to the first.
          python-version: |
            3.9
            3.13
      - run: python scripts/check.py

  requirements:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.9", versions: --lowest }
          - { python: "3.x", versions: --newest }
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python scripts/check.py ${{ matrix.versions }}

  # What a user does, on a Python that has nothing but pip. scripts/wine.py runs the same.
  scenario:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.9", "3.x"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The scenario upgrades from the last release.
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Fetch the pinned Claude Code
        run: |
          python -m pip install --no-deps --python-version 3.10 --target "$RUNNER_TEMP/sdk" \
            "$(grep -o '^claude-agent-sdk==[0-9.]*' requirements-dev.lock)"
      - run: python scripts/scenario.py --claude "$RUNNER_TEMP/sdk/claude_agent_sdk/_bundled/$CLI" $FLAGS
        env:
          CLI: ${{ runner.os == 'Windows' && 'claude.exe' || 'claude' }}
          FLAGS: ${{ runner.os == 'Windows' && '--policies' || '' }}
