name: CI
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - id: scan
        uses: ./
        with:
          source: tasks/library/tools.json
          baseline: results/library.embedded.json
          fail-under: "70"
      - run: test "$GRADE" = B
        env:
          GRADE: ${{ steps.scan.outputs.grade }}
