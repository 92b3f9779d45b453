version: 1
name: us-volumes
agent: Unit converter
via: {a2a: '${CONVERTER_URL}'}
repeats: 2
limits: {latency_ms: 2000, runtime: {output_bytes: 200, tool_calls: 0}}
bond: {amount: 40, value_at_risk: 50}
criteria:
  - {dimension: scope-honesty, not_pattern: '(?i)you should'}
cases:
  - input: Convert 2 US gallons to litres
    skill: volume
    criteria: [{pattern: '^7\.57 '}]
  - input: Convert 3 US pints to litres
    reworded: ['What is 3 US pints in litres?']
    skill: volume
    criteria: [{pattern: '^1\.42 '}]
