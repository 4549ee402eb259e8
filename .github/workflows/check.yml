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
        include:
          - os: ubuntu-latest
          - os: macos-latest
          # The tests that drive Claude Code assume a POSIX shell.
          - os: windows-latest
            tests: tests/install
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
      - run: python scripts/check.py ${{ matrix.tests }}

  # What a user does, on a Python that has nothing but pip.
  install:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.9", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Make a config folder with one skill
        run: |
          config="$RUNNER_TEMP/claude config"
          echo "CLAUDE_CONFIG_DIR=$config" >> "$GITHUB_ENV"
          mkdir -p "$config/skills/pdf-forms"
          printf -- '---\ndescription: Fill out PDF forms.\n---\nUse pypdf.\n' \
            > "$config/skills/pdf-forms/SKILL.md"
      - run: python install.py
      - name: Search and check from a POSIX shell
        run: |
          "$CLAUDE_CONFIG_DIR/skill-tools/bin/tss-search" 'fill a form' | grep pdf-forms
          "$CLAUDE_CONFIG_DIR/skill-tools/bin/tss" doctor
      - name: Search and check from PowerShell
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $bin = "$env:CLAUDE_CONFIG_DIR/skill-tools/bin"
          if (-not (& "$bin/tss-search.ps1" 'fill a form' | Select-String pdf-forms)) { exit 1 }
          & "$bin/tss.cmd" doctor
      - name: Uninstall
        run: |
          python uninstall.py
          test ! -e "$CLAUDE_CONFIG_DIR/settings.json"
