version: 1
about: The solver's time and memory by size
page: solver.md
seconds: 600
commands:
  - ssa-wargame bench scaling --plot scaling.png
small:
  - ssa-wargame bench scaling --turns 3 --sentinels 2 --plot scaling.png
images:
  scaling.png: scaling.png
