# Publishes the series. Once, in the repository's settings, set Pages > Source to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main, master]
  workflow_dispatch:
  pull_request:
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

concurrency:
  group: pages-${{ github.event_name == 'schedule' || github.ref }}
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    env:
      DEPLOYS: ${{ github.event_name == 'push' || github.event_name == 'workflow_dispatch' }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the records and the plans are checked against the whole history
          lfs: true # or a data file kept in Git LFS arrives as a pointer
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
          cache: pip
      - name: Restore the last build's results and packages
        if: github.event_name != 'schedule'
        uses: actions/cache@v6
        with:
          path: |
            .onrecord
            .venv
          key: onrecord-${{ hashFiles('requirements.txt') }}-${{ github.sha }}
          restore-keys: onrecord-${{ hashFiles('requirements.txt') }}-
      - name: Run every script afresh
        if: github.event_name == 'schedule'
        run: python build.py check
      - if: github.event_name == 'pull_request'
        run: python build.py --locked
      - name: Say what readers would see change
        # After the build, whose results it takes, and even if that stopped.
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: python build.py diff --markdown >> "$GITHUB_STEP_SUMMARY"
      - id: pages
        if: env.DEPLOYS == 'true'
        uses: actions/configure-pages@v6
      - if: env.DEPLOYS == 'true'
        run: python build.py --locked --url "$ADDRESS"
        env:
          ADDRESS: ${{ steps.pages.outputs.base_url }}
      - if: env.DEPLOYS == 'true'
        uses: actions/upload-pages-artifact@v5
        with:
          path: site
          include-hidden-files: true # for .well-known/

  deploy:
    needs: build
    if: github.event_name == 'push' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
