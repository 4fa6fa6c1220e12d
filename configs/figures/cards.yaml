version: 1
about: The catalogue's costs, a card's price, and solving with cards or lost reports
page: cards.md
seconds: 900
commands:
  - ssa-wargame scenario costs
  - ssa-wargame price extra_pass --scenario skirmish
  - ssa-wargame bench cards extra_pass decoy
  - ssa-wargame solve capstone+light --no-save --json
  - ssa-wargame solve capstone+heavy --no-save --json
  - ssa-wargame evaluate cfr --scenario capstone+light --carry --json
  - ssa-wargame evaluate cfr --scenario capstone+heavy --carry --json
  - ssa-wargame evaluate mmd --scenario capstone+light --carry --json
  - ssa-wargame evaluate mmd --scenario capstone+heavy --carry --json
small:
  - ssa-wargame scenario costs --turns 1
  - ssa-wargame price extra_pass --scenario drill
  - ssa-wargame bench cards extra_pass decoy --scenario drill
  - ssa-wargame evaluate cfr --scenario drill+heavy --carry --json
