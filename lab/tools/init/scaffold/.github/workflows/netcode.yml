# Fails on a desync or a missed threshold, and keeps the report. It needs zerolag-lab in package-lock.json.
name: netcode
on: [push, pull_request]
permissions:
  contents: read
jobs:
  lab:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci
      - run: npx zerolag synctest game.ts
      - run: npx zerolag run experiment.yaml --out runs/ci
      - if: ${{ !cancelled() && hashFiles('runs/ci/results.json') != '' }}
        run: npx zerolag report runs/ci --format markdown >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: netcode-report
          path: runs/ci
