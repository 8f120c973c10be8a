version: 1
exclude:
  - docs/hooks/hot-memory.md  # the manual's page about hot memory, not hot memory
