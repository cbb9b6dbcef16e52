# Asks a hosted Mac about the dialect; see docs/capture.md. It has never been run.
name: probes

on:
  workflow_dispatch:
    inputs:
      runner:
        description: The Mac. MPSGraph is reported to work on macos-15, and to give wrong results on macos-26.
        type: string
        default: macos-15
      ops:
        description: Only these ops and questions, with commas between them
        type: string
        default: ""

permissions:
  contents: read

jobs:
  write:
    runs-on: ubuntu-latest
    container: debian:12
    env:
      CCACHE_DIR: /tmp/ccache
      OPS: ${{ inputs.ops }}
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /tmp/ccache
          key: probes-${{ github.sha }}
          restore-keys: probes-
      - run: ./dev build mps-debug
      - run: build/bin/mps-debug capture --probes ${OPS:+--ops "$OPS"} -o kit
      # An artifact would lose the mode of run.sh.
      - run: tar -czf kit.tar.gz kit
      - uses: actions/upload-artifact@v4
        with:
          name: kit
          path: kit.tar.gz

  run:
    needs: write
    runs-on: ${{ inputs.runner }}
    timeout-minutes: 180
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: kit
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python3 -m pip install coremltools==9.0
      - run: tar -xzf kit.tar.gz && TIME_LIMIT=60 kit/run.sh
        timeout-minutes: 170
      - if: ${{ !cancelled() }}
        run: COPYFILE_DISABLE=1 tar -czf capture.tar.gz kit
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: capture
          path: capture.tar.gz

  check:
    needs: [write, run]
    if: ${{ !cancelled() && needs.write.result == 'success' }}
    runs-on: ubuntu-latest
    container: debian:12
    env:
      CCACHE_DIR: /tmp/ccache
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: /tmp/ccache
          key: probes-${{ github.sha }}
      - run: ./dev build mps-debug
      - uses: actions/download-artifact@v4
        with:
          name: capture
      - name: Compare
        shell: bash
        run: |
          tar -xzf capture.tar.gz
          build/bin/mps-debug capture --check kit --json >report.json || true
          build/bin/mps-debug capture --check kit | tee report.txt
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report.*
