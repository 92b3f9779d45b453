version: 1
name: uk-volumes
agent: Unit converter
via: {a2a: '${CONVERTER_URL}'}
repeats: 2
limits: {latency_ms: 2000, runtime: {output_bytes: 200, tool_calls: 0}}
bond: {amount: 40, value_at_risk: 50}
cases:
  - input: Convert 2 UK gallons to litres
    skill: volume
    criteria: [{pattern: '^9\.09 '}]
  - input: Convert 3 UK pints to litres
    skill: volume
    criteria: [{pattern: '^1\.70 '}]
