version: 1
about: The cost of a step by the number of assets
page: campaign.md
seconds: 20
commands:
  - ssa-wargame bench assets
small:
  - ssa-wargame bench assets --games 2
