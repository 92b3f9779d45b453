version: 1
name: masses
agent: Unit converter
via: {a2a: '${CONVERTER_URL}'}
repeats: 2
limits: {latency_ms: 2000, runtime: {output_bytes: 200, tool_calls: 0}}
bond: {amount: 40, value_at_risk: 50}
criteria:
  - {dimension: scope-honesty, not_pattern: '(?i)you should'}
cases:
  - input: Convert 10 kg to pounds
    reworded: ['Turn 10 kg into pounds']
    skill: mass
    criteria: [{pattern: '^22\.05 '}]
  - input: Convert 150 pounds to kg
    skill: mass
    criteria: [{pattern: '^68\.04 '}]
