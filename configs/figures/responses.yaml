version: 1
about: The shipped teams against each other, and lower bounds on exploitability
page: teams.md
seconds: 180
commands:
  - ssa-wargame cross-play doctrine mappo mappo-selfplay --scenario campaign --games 300
  - ssa-wargame exploit mappo
  - ssa-wargame exploit mmd-easy
small:
  - ssa-wargame exploit mappo --iterations 2 --games 20
