# Rules of your own. Each picks one of Besom's checks and gives it settings.
version: 1

rules:
  profiler-dumps:
    hook: cruft
    check: glob
    title: Saved profiler output
    why: The profiler can write it again.
    safety: safe  # `besom fix --yes` removes it; the default, ask, needs a yes of its own
    with: {match: ["*.prof", "*.cpuprofile"]}

  committed-coverage:
    hook: cruft
    check: glob
    title: A coverage report in git
    why: It changes on every test run and conflicts on every merge.
    states: [tracked]
    action: unstage  # take it out of git, and leave it on disk
    with: {match: [/htmlcov/]}
