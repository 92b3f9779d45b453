tasks:
  - id: warmer
    request: Set the temperature of the office to 21
    expect: {tool: set_temperature, arguments: {room: {$any: [office, bedroom]}, degrees: 21}}
    note: Further keys are ignored.
  - request: What is the current temperature in the kitchen?
    expect: {tool: [read_temperature, set_temperature]}
  - request: We are away for 9 days
    expect: {tool: heating.pause, arguments: {days: 9}, or: [{tool: null}]}
  - request: Book me a flight
    expect: {tool: null}
