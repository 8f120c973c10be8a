# Besom checks itself with the code in the work tree. `make lint` or `make test` sets up .venv.
repos:
  - repo: local
    hooks:
      - id: besom
        name: besom all checks
        entry: .venv/bin/besom check --scope repo
        language: system
        pass_filenames: false
        always_run: true
        verbose: true
