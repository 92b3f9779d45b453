#!/usr/bin/env bash
# Cache keys for this copy of the action, which hashFiles cannot see from the workspace.
set -euo pipefail
cd "$(dirname "$0")/.."

hash() { find "$@" -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin; }
{
  echo "source=$(hash "$PWD"/{src,judges.toml,Cargo.toml,Cargo.lock})"
  echo "models=$(hash "$PWD/src/model/embedded/catalogue.rs")"
} >>"$GITHUB_OUTPUT"
