name: Bundles

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: ["packaging/**", "pyproject.toml", "constraints.txt", ".github/workflows/bundles.yml"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a glibc at least as new as its builder's, so the oldest that Qt allows builds it.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the libraries that Qt links to
        if: runner.os == 'Linux'
        run: python -c "import run; print(*{p[0] for p in (run.QT_LIBRARIES | run.X11_LIBRARIES).values()})" | { sudo apt-get update && xargs sudo apt-get install -y; }
      - run: python packaging/make_bundle.py
      - run: python packaging/smoke_test.py
      # A step of its own, since PowerShell would go on past its failure.
      - run: python -m pip install -c constraints.txt -e . build
      - name: Check the wheel and the git URL
        run: python .ci/check_wheel.py --git ${{ runner.os != 'Windows' && '--read-only' || '' }}
      - uses: actions/upload-artifact@v4
        with:
          name: gtodesk-${{ runner.os }}
          path: dist/gtodesk-*
          if-no-files-found: error
