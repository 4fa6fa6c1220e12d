version: 1
about: The five notebooks, with their plots
page: notebooks.md
seconds: 180
commands:
  - python -m ssa_wargame.experiments.teaching.rerun --out notebooks
small:
  - python -m ssa_wargame.experiments.teaching.rerun --out notebooks --small
