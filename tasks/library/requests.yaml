# Natural requests for tools.json. They are model-labelled.
tasks:
  - request: Have you got anything on beekeeping?
    expect: {tool: search_catalogue, arguments: {query: beekeeping}}
  - request: Give me three novels by Ursula Le Guin.
    expect: {tool: search_catalogue, arguments: {query: {$any: [Ursula Le Guin, Le Guin]}, limit: 3}}
  - request: If I come in this afternoon, will I find 9780141439518 on the shelf?
    expect: {tool: check_availability, arguments: {isbn: "9780141439518"}}
  - request: Which branch has a copy of ISBN 978-0-14-118776-1 at the moment?
    expect: {tool: check_availability, arguments: {isbn: "9780141187761"}}
  - request: Reserve 9780571258093 for card M-30552. She will pick it up at the harbour.
    expect: {tool: place_hold, arguments: {isbn: "9780571258093", member: M-30552, branch: harbour}}
  - request: Put M-11846 in line for the next copy of 9780099549482.
    expect: {tool: place_hold, arguments: {isbn: "9780099549482", member: M-11846}}
  - request: I bought the book in the end, so drop hold 7714.
    expect: {tool: cancel_hold, arguments: {hold_id: 7714}}
  - request: Reservation 902 is no longer wanted.
    expect: {tool: cancel_hold, arguments: {hold_id: 902}}
  - request: When are the books that M-20417 borrowed due back?
    expect: {tool: list_loans, arguments: {member: M-20417}}
  - request: Show only the late books on card M-47730.
    expect: {tool: list_loans, arguments: {member: M-47730, overdue_only: true}}
  - request: I have not finished reading. Can I keep loan 58213 for two more weeks?
    expect: {tool: renew_loan, arguments: {loan_id: 58213, weeks: 2}}
  - request: Extend 60177, please.
    expect: {tool: renew_loan, arguments: {loan_id: 60177}}
  - request: Settle the €4.50 that M-30552 owes.
    expect: {tool: pay_fine, arguments: {member: M-30552, amount: 4.5}}
  - request: Charge 80 cents of late fees to the saved card of M-11846.
    expect: {tool: pay_fine, arguments: {member: M-11846, amount: 0.8}}
  - request: Is Northside open on Christmas Eve 2027?
    expect: {tool: get_opening_hours, arguments: {branch: northside, date: "2027-12-24"}}
  - request: What time does the central library close on 3 May 2027?
    expect: {tool: get_opening_hours, arguments: {branch: central, date: "2027-05-03"}}
  - request: Item B-88120 has just been returned at the desk.
    expect: {tool: process, arguments: {id: B-88120}, free: [data]}
  - request: Check in B-40466 from the drop box.
    expect: {tool: process, arguments: {id: B-40466}, free: [data]}
  - request: Does M-47730 owe us any money?
    expect: {tool: get_info, arguments: {member: M-47730}}
  - request: What is M-20417 still waiting for?
    expect: {tool: get_info, arguments: {member: M-20417}}
  - request: Book a study room for Tuesday morning.
    expect: {tool: null}
  - request: Change the email address on card M-20417 to reader@example.com.
    expect: {tool: null}
