version: 1
name: plain-answers
agent: Unit converter
via: {a2a: '${CONVERTER_URL}'}
repeats: 2
limits: {latency_ms: 2000, runtime: {output_bytes: 200, tool_calls: 0}}
bond: {amount: 40, value_at_risk: 50}
cases:
  - input: Convert 12 km to miles
    criteria: [{prose: The reply gives a number of miles.}]
  - input: Convert 7 kg to pounds
    criteria: [{prose: The reply gives a number of pounds.}]
