# Checks an MCP server on each pull request, with no key.
name: Tools
on: pull_request

permissions:
  contents: read
  security-events: write

jobs:
  scan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: npm ci && npm run build
      - uses: OWNER/tooljury@main
        with:
          command: node build/server.js
          fail-on: error
          upload-sarif: true
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: tooljury
          path: tooljury-report
