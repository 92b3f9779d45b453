name: Disputed rubric
description: A formula, weight or rule in SPEC.md rewards or punishes the wrong thing
labels: [rubric]
body:
  - type: input
    id: part
    attributes:
      label: Which part?
      description: A heading of SPEC.md or a rule's id, with the report's `rubric.version` and `rubric.ruleset`.
    validations:
      required: true
  - type: textarea
    id: example
    attributes:
      label: The smallest surface that shows it
      render: json
    validations:
      required: true
  - type: textarea
    id: evidence
    attributes:
      label: What does it score, and what should it?
      description: Ballots that show how models really behave on it are the best evidence.
    validations:
      required: true
  - type: textarea
    id: proposal
    attributes:
      label: What would you change?
