- id: layerlint
  name: layerlint
  description: Enforces layer order and forbidden imports in Python and TypeScript.
  entry: layerlint check --staged
  language: python
  # A change can break a rule in a file that it does not touch, even by only deleting.
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
