# Reviews each pull request with prcheck. It needs one of these repository variables:
#   PRCHECK_DEB     the address of prcheck's .deb package, built for this runner's system
#   PRCHECK_SOURCE  the address of its git repository, to build it in the job
name: prcheck

on:
  pull_request:

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: prcheck-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  prcheck:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Install prcheck
        env:
          PRCHECK_DEB: ${{ vars.PRCHECK_DEB }}
          PRCHECK_SOURCE: ${{ vars.PRCHECK_SOURCE }}
        run: |
          tools=$(mktemp -d)
          if [ -n "$PRCHECK_DEB" ]; then
            curl -fsSL -o "$tools/prcheck.deb" "$PRCHECK_DEB"
            sudo apt-get update -qq
            sudo apt-get install -y -qq "$tools/prcheck.deb"
          else
            git clone -q --depth 1 "${PRCHECK_SOURCE:?set PRCHECK_DEB or PRCHECK_SOURCE}" "$tools"
            "$tools/dev" build
            sudo install "$tools/build/prcheck" /usr/local/bin
          fi
      # A fork's token cannot comment; the annotations and the step summary still appear.
      - name: Review
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: prcheck --post --format github
