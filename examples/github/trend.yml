# Copy this to .github/workflows/, and in the repository's settings let Pages be built by GitHub Actions.
# It needs zerolag-lab in package-lock.json and an experiment.yaml. The history is kept on the branch lab-history.
name: trend
on:
  push:
    branches: [main]
permissions:
  contents: write
  pages: write
  id-token: write
concurrency: trend # One at a time, since each adds to the same branch.
jobs:
  trend:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    environment: github-pages
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # For the tags that name a run, and for the history.
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: npm ci

      - name: Play the matrix
        continue-on-error: true # A run that misses a threshold belongs in the history too.
        run: npx zerolag run experiment.yaml --label "$(git describe --tags --always)" --out runs/now

      - name: Add it to the history
        run: |
          git worktree add --detach history
          git -C history switch lab-history || git -C history switch --orphan lab-history
          cp runs/now/results.json "history/$(printf %06d "$GITHUB_RUN_NUMBER").json"
          git -C history add .
          git -C history -c user.name=trend -c user.email=trend@example.com commit -m "Add run $GITHUB_RUN_NUMBER"
          git -C history push origin lab-history

      - name: Draw the trend
        run: |
          npx zerolag trend history/*.json --out site/index.html
          npx zerolag trend history/*.json --format markdown >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - uses: actions/deploy-pages@v5
