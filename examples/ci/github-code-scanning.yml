# As github.yml, and the findings become code scanning alerts too.
# Replace OWNER/besom and the zeros with your copy of Besom and a commit of it.
name: Besom
on:
  pull_request:
  push:
    branches: [main]
permissions: {}
jobs:
  besom:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # for the upload, in a private repository
      security-events: write # for the upload
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          fetch-depth: 0 # stale references are proved from history
          persist-credentials: false
      - uses: OWNER/besom@0000000000000000000000000000000000000000
        with:
          upload-sarif: true
