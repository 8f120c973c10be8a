# Stale memory fails the check, as an overlong MEMORY.md already does.
version: 1

rules:
  stale-path: {severity: error}
  stale-version: {severity: error}
  stale-command: {severity: error}
  lesson-contradiction: {severity: error}
