name: Contested score
description: A published score does not hold when you check it or run it again
labels: [contested score]
body:
  - type: markdown
    attributes:
      value: |
        A report holds the tool listing whole. Attach one only if that may be public.
  - type: input
    id: published
    attributes:
      label: Where is the score published?
    validations:
      required: true
  - type: textarea
    id: comparison
    attributes:
      label: The comparison
      description: >-
        Run `tooljury rerun published.json --out mine.json`, then paste what
        `tooljury contest published.json mine.json` prints, and attach both reports.
        If the arithmetic is wrong, paste what `tooljury verify published.json` prints instead.
    validations:
      required: true
  - type: textarea
    id: claim
    attributes:
      label: What do you think went wrong?
      description: For example a task with more than one right answer, or a judge that was set up badly.
