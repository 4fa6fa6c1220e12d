version: 1
about: Solving capstone, and using its policy
page: solver.md
seconds: 240
commands:
  - ssa-wargame solve capstone --no-save --json
  - ssa-wargame solve capstone --out capstone.safetensors --json
  - ssa-wargame bench variants
  - ssa-wargame bench policy
  - ssa-wargame bench recovery
small:
  - ssa-wargame solve drill --no-save --json
  - ssa-wargame bench variants --scenario drill
  - ssa-wargame bench policy --scenario drill
  - ssa-wargame bench recovery --scenario drill
