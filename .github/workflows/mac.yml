# Builds the Mac app and launches it once. docs/mac-checklist.md lists the secrets, all of which are optional.
name: Mac app

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      # A step of its own, so that packages are installed and bundled with no secret in reach.
      - run: npm run build
      - name: Package, sign and notarise
        run: npm run package
        env:
          CSC_LINK: ${{ secrets.CSC_LINK }}
          CSC_KEY_PASSWORD: ${{ secrets.CSC_KEY_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
      - name: Verify the signatures
        run: codesign --verify --deep --strict release/mac-arm64/Plateau.app release/mac/Plateau.app
      - name: Launch the app and send a session through it
        timeout-minutes: 5
        run: node test/app/smoke-launch.ts release/mac-arm64/Plateau.app
      - uses: actions/upload-artifact@v4
        with:
          name: plateau-mac
          path: |
            release/*.dmg
            release/*.zip
          if-no-files-found: error
