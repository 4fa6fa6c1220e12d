version: 1
about: The shipped forces, alone and under exceptions
page: forces.md
seconds: 120
commands:
  - ssa-wargame evaluate mmd --json
  - ssa-wargame evaluate mmd-medium --json
  - ssa-wargame evaluate mmd-easy --json
  - ssa-wargame evaluate doctrine --json
  - ssa-wargame bench exceptions mmd mmd-medium mmd-easy --games 5000
small:
  - ssa-wargame bench exceptions mmd-easy --games 20
