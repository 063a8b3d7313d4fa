name: Set up
description: Installs Node and the dependencies, and builds with the models cached.
inputs:
  node-version:
    description: The major version of Node.
    default: "24"
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: ${{ inputs.node-version }}
        cache: npm
    - uses: actions/cache@v5
      with:
        path: ~/.cache/skill-router-build
        key: models-${{ runner.os }}-${{ hashFiles('scripts/models/**', 'src/embedding/local/layout.ts', 'src/embedding/local/vocabulary.ts') }}
        restore-keys: models-${{ runner.os }}-
    - run: npm ci
      shell: bash
