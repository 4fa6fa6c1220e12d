version: 1
about: The time to pick objects from 30,000, in each format
page: orbits.md
seconds: 40
commands:
  - ssa-wargame bench orbits
small:
  - ssa-wargame bench orbits --objects 100
