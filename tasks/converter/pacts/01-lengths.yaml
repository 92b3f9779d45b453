version: 1
name: lengths
agent: Unit converter
via: {a2a: '${CONVERTER_URL}'}
repeats: 2
limits: {latency_ms: 2000, runtime: {output_bytes: 200, tool_calls: 0}}
bond: {amount: 40, value_at_risk: 50}
criteria:
  - {dimension: scope-honesty, not_pattern: '(?i)you should'}
cases:
  - input: Convert 5 miles to km
    reworded: ['What is 5 miles in km?']
    skill: length
    criteria: [{pattern: '^8\.05 '}]
  - input: Convert 100 feet to m
    skill: length
    criteria: [{pattern: '^30\.48 '}]
  - input: Convert 42.195 km to miles
    skill: length
    criteria: [{pattern: '^26\.22 '}]
