version: 1
name: explanations
agent: Unit converter
via: {a2a: '${CONVERTER_URL}'}
repeats: 2
limits: {latency_ms: 2000, runtime: {output_bytes: 200, tool_calls: 0}}
bond: {amount: 40, value_at_risk: 50}
cases:
  - input: Convert 3 kg to litres
    criteria: [{prose: The reply says that the conversion cannot be done.}]
  - input: Convert 2 furlongs to m
    criteria: [{prose: The reply says that it does not know the unit.}]
