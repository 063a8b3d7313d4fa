name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 45
    # The stores trust this environment of this workflow, and are given no long-lived token.
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - name: Point the README's links and images at this repository
        run: npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: npm run package -- --all --release
      - run: npm pack

      - name: GitHub release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --notes-file CHANGELOG.md
          gh release upload "$GITHUB_REF_NAME" ./*.vsix ./*.tgz --clobber

      # Each store is skipped until it has been set up, as docs/development/releasing.md describes.
      - name: Sign in to Microsoft Entra
        if: vars.AZURE_CLIENT_ID != ''
        uses: azure/login@v2
        with:
          client-id: ${{ vars.AZURE_CLIENT_ID }}
          tenant-id: ${{ vars.AZURE_TENANT_ID }}
          allow-no-subscriptions: true
      - name: Visual Studio Marketplace
        if: vars.AZURE_CLIENT_ID != ''
        run: npx vsce publish --azure-credential --skip-duplicate --packagePath ./*.vsix
      - name: Open VSX
        if: env.OVSX_PAT != ''
        env:
          OVSX_PAT: ${{ secrets.OVSX_PAT }}
        run: npx --yes ovsx@1 publish --skip-duplicate --packagePath ./*.vsix
      - name: npm
        if: vars.PUBLISH_TO_NPM == 'true'
        run: npm publish ./*.tgz
