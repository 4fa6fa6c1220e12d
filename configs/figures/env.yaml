version: 1
about: Steps a second, beside tic-tac-toe and Leduc poker
page: environments.md
seconds: 30
commands:
  - ssa-wargame bench env
  - ssa-wargame bench env --same-sampler
  - ssa-wargame bench batch
small:
  - ssa-wargame bench env --games 50
  - ssa-wargame bench batch --scenario drill --games 64 --seconds 0.1
