# Scans a manifest in four parts each week, and ranks the results.
name: Leaderboard
on:
  schedule:
    - cron: "0 3 * * 1"

permissions:
  contents: read

jobs:
  scan:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      - run: cargo install --locked --git https://github.com/OWNER/tooljury
      - run: tooljury scan --manifest servers.toml --shard ${{ matrix.shard }}/4 --out-dir reports
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: reports-${{ matrix.shard }}
          path: reports

  rank:
    needs: scan
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: reports
          merge-multiple: true
      - run: cargo install --locked --git https://github.com/OWNER/tooljury
      - run: tooljury rank reports --out site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
