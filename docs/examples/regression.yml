# Holds an OpenAPI document to a committed report, before language models, within a budget.
name: Tool regression
on:
  pull_request:
    paths: [openapi.yaml]

permissions:
  contents: read

jobs:
  scan:
    # A fork's pull request gets no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER/tooljury@main
        with:
          source: openapi.yaml
          judges: judges.toml
          baseline: tooljury-baseline.json
          max-drop: "10"
          max-cost: "1.00"
        env:
          OPENROUTER_API_KEY: ${{ secrets.OPENROUTER_API_KEY }}
