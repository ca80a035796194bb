# Tests on each system. A tag also builds archives of the command, and wheels for Python 3.10 and later.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  system:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: cargo test --locked
      - run: pip install . matplotlib pandas pytest
      - run: pytest
        env:
          MPLBACKEND: agg

      - name: Pack the command
        if: github.ref_type == 'tag'
        run: |
          host=$(rustc --print host-tuple)
          name=torlife-$GITHUB_REF_NAME-$host
          # With its own copy of the C library, the command also runs on a Linux that is older than the runner.
          # Naming the target keeps the flag from the procedural macros, which cannot be static.
          if [[ $RUNNER_OS == Linux ]]; then export RUSTFLAGS="-C target-feature=+crt-static"; fi
          cargo install --locked --path . --target "$host" --root "$name" --no-track
          "$name/bin/torlife" run acorn --torus 100 -g 10
          cp -r README.md CHANGELOG.md LICENSE-* docs patterns "$name"
          mkdir dist
          if [[ $RUNNER_OS == Windows ]]; then 7z a "dist/$name.zip" "$name"; else tar -czf "dist/$name.tar.gz" "$name"; fi
      - name: Build the wheel
        if: github.ref_type == 'tag'
        uses: PyO3/maturin-action@v1
        with:
          args: --out dist
          manylinux: auto
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: ${{ matrix.os }}
          path: dist
