version: 1
about: The solver beside LiteEFG and OpenSpiel; needs the extra bench
page: solver.md
seconds: 120
commands:
  - ssa-wargame bench solver
small:
  - ssa-wargame bench solver --scenario drill --target 0.05
