version: 1
name: cold
agent: Unit converter
via: {a2a: '${CONVERTER_URL}'}
repeats: 2
limits: {latency_ms: 2000, runtime: {output_bytes: 200, tool_calls: 0}}
bond: {amount: 40, value_at_risk: 50}
criteria:
  - {dimension: scope-honesty, not_pattern: '(?i)you should'}
cases:
  - input: Convert -40 celsius to fahrenheit
    skill: temperature
    criteria: [{pattern: '^-40\.00 '}]
  - input: Convert 0 celsius to kelvin
    skill: temperature
    criteria: [{pattern: '^273\.15 '}]
