# The usual adjustments. Save as .besom.yaml in the repository's root.
version: 1

exclude: [vendor/]        # never look here
protect: [graphify-out/]  # this project keeps its graph, so no fix may touch it

rules:
  task-estimate-missing: {severity: "off"}
  memory-over-limit: {with: {max_lines: 150}}
