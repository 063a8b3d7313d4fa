name: Newest agents

# Agents change monthly. A failure here means that one of them no longer follows our rules.
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  latest:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - run: npm run test:agents
        env:
          SKRT_CLIENTS: latest
