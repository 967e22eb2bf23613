# Gates a pull request on the suite "core" and the baseline "production" of a HalluHunter server, whose target
# "candidate" is the build under test. Copy it to .github/workflows/. See docs/continuous-qa.md.
name: Factual accuracy

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: halluhunter-${{ github.ref }}

jobs:
  gate:
    # Pull requests from forks get no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 24

      - name: Install HalluHunter
        env:
          # The address of a tarball made by `npm pack`.
          PACKAGE: ${{ vars.HALLUHUNTER_PACKAGE }}
        run: npm install --global "$PACKAGE"

      # Exit 1 (the gate failed) and exit 3 (it could not be measured) both fail the job.
      - name: Ask the suite
        env:
          SERVER: ${{ vars.HALLUHUNTER_SERVER }}
          HALLUHUNTER_TOKEN: ${{ secrets.HALLUHUNTER_TOKEN }}
        run: >-
          halluhunter hunt --server "$SERVER" --id "ci-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT" --out results
          --target candidate --suite core --baseline production --max-wrong 0.2

      - name: Report on the pull request
        if: ${{ !cancelled() && hashFiles('results/gate.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.html_url }}
        run: |
          cat results/gate.md >> "$GITHUB_STEP_SUMMARY"
          gh pr comment "$PULL_REQUEST" --body-file results/gate.md

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: halluhunter
          # With junit.xml, comparison.html and report.html.
          path: results
