# Copy this to .github/workflows/. It needs zerolag-lab in package-lock.json, an experiment.yaml, and a baseline:
#   npx zerolag run experiment.yaml --out runs/base && cp runs/base/results.json baseline.json
name: release gate
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2 # A pull request is checked out as a merge, whose first parent is the base.
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci

      - name: Play the matrix
        run: npx zerolag run experiment.yaml --out runs/pr

      - name: Compare with the baseline
        if: ${{ !cancelled() }}
        run: |
          npx zerolag report runs/pr --baseline baseline.json
          npx zerolag report runs/pr --baseline baseline.json --format markdown >> "$GITHUB_STEP_SUMMARY"
          npx zerolag report runs/pr --baseline baseline.json --format junit > runs/pr/junit.xml
          npx zerolag gate runs/pr --baseline baseline.json

      - name: Compare the game's real CPU cost with the base's
        if: ${{ !cancelled() }}
        shell: bash # With pipefail, so that tee does not hide the verdict.
        run: npx zerolag gate experiment.yaml --base HEAD^ --format markdown | tee -a "$GITHUB_STEP_SUMMARY"

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: release-gate
          path: runs/pr
