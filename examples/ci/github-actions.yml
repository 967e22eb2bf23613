# Builds and starts your application inside the job, hunts it, and compares it with the main branch. It needs no server.
# Copy it to .github/workflows/. Your halluhunter.yaml names the facts and the target. See docs/continuous-qa.md.
name: Factual accuracy

on:
  pull_request:
  push:
    branches: [main]
  # A model or an index can change with no commit. Running each night also keeps the cache from expiring.
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      reset:
        description: Make this run the baseline, even if it is worse than the last
        type: boolean

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: halluhunter-${{ github.ref }}

env:
  # The address at which your application answers once it has started.
  APP_URL: http://127.0.0.1:3000/
  HALLUHUNTER_DATA_DIR: .halluhunter

jobs:
  gate:
    # Pull requests from forks get no secrets.
    if: github.event_name != 'pull_request' || github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24

      - name: Install HalluHunter
        env:
          # The address of a tarball made by `npm pack`.
          PACKAGE: ${{ vars.HALLUHUNTER_PACKAGE }}
        run: npm install --global "$PACKAGE"

      # The data directory holds the baseline. Only runs on main save it, and pull requests read their latest.
      - name: Restore the baseline
        if: ${{ !inputs.reset }}
        uses: actions/cache/restore@v4
        with:
          path: .halluhunter
          key: halluhunter-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: halluhunter-

      # Replace the first two lines with your own way to build and start it.
      - name: Start this build
        run: |
          npm ci
          npm start > app.log 2>&1 &
          curl --silent --output /dev/null --retry 60 --retry-delay 1 --retry-connrefused "$APP_URL"

      # Exit 1 (the gate failed) and exit 3 (it could not be measured) both fail the job.
      - name: Hunt
        run: |
          gate=(--max-wrong 0.2)
          if [ -d "$HALLUHUNTER_DATA_DIR" ]; then gate+=(--baseline main); fi
          halluhunter hunt --config halluhunter.yaml --id "ci-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT" --out results \
            --seed 1 --rounds 1 --questions 200 "${gate[@]}"

      - name: Make this run the baseline
        id: approve
        if: github.ref == 'refs/heads/main' && github.event_name != 'schedule'
        run: |
          halluhunter baseline approve main "ci-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT" --note "$GITHUB_SHA"
          halluhunter delete --older-than-days 30

      - name: Keep the baseline
        if: steps.approve.outcome == 'success'
        uses: actions/cache/save@v4
        with:
          path: .halluhunter
          key: halluhunter-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Upload the report
        id: upload
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: halluhunter
          # With report.html, junit.xml and comparison.html.
          path: results

      - name: Say what was found
        if: ${{ !cancelled() && hashFiles('results/gate.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.html_url }}
          REPORT: ${{ steps.upload.outputs.artifact-url }}
        run: |
          printf '\n[Download the report](%s)\n' "$REPORT" >> results/gate.md
          cat results/gate.md >> "$GITHUB_STEP_SUMMARY"
          if [ -n "$PULL_REQUEST" ]; then gh pr comment "$PULL_REQUEST" --body-file results/gate.md; fi
