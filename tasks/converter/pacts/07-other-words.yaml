version: 1
name: other-words
agent: Unit converter
via: {a2a: '${CONVERTER_URL}'}
repeats: 2
limits: {latency_ms: 2000, runtime: {output_bytes: 200, tool_calls: 0}}
bond: {amount: 40, value_at_risk: 50}
cases:
  - input: Convert 3 km to m
    reworded: ['How many m are 3 km?']
    skill: length
    criteria: [{pattern: '^3000\.00 '}]
  - input: Convert 6 feet to m
    reworded: ['I am 6 feet tall. What is that in m?']
    skill: length
    criteria: [{pattern: '^1\.83 '}]
