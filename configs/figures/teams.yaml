version: 1
about: Learned Red teams against scripted Red, with and without cover
page: teams.md
seconds: 700
commands:
  - ssa-wargame bench teams --out teams
small:
  - ssa-wargame bench teams --seeds 1 --iterations 2 --games 20 --out teams
images:
  teams.png: teams/teams.png
