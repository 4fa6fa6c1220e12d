version: 1
about: What each order is worth on capstone
page: analysis.md
seconds: 180
commands:
  - ssa-wargame scenario check capstone
small:
  - ssa-wargame scenario check drill
