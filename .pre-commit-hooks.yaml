- id: tooljury-lint
  name: tooljury lint
  description: Check tool declarations with the static rules
  language: rust
  entry: tooljury lint --each --quiet
  args: [--fail-on, error]
  files: (^|/)([^/]*[._-])?(tools|openapi|swagger|agent-card)\.(json|ya?ml)$
  require_serial: true
