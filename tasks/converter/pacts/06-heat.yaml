version: 1
name: heat
agent: Unit converter
via: {a2a: '${CONVERTER_URL}'}
repeats: 2
limits: {latency_ms: 2000, runtime: {output_bytes: 200, tool_calls: 0}}
bond: {amount: 40, value_at_risk: 50}
criteria:
  - {dimension: scope-honesty, not_pattern: '(?i)you should'}
cases:
  - input: Convert 35 celsius to fahrenheit
    skill: temperature
    criteria: [{pattern: '^95\.00 '}]
  - input: Convert 104 fahrenheit to celsius
    skill: temperature
    criteria: [{pattern: '^40\.00 '}]
