version: 1
about: Each built-in agent's exploitability
page: agents.md
seconds: 240
commands:
  - ssa-wargame baselines --out out
  - ssa-wargame evaluate random --scenario skirmish
  - ssa-wargame evaluate doctrine --scenario skirmish
  - ssa-wargame evaluate random --scenario capstone
  - ssa-wargame evaluate doctrine --scenario capstone
  - ssa-wargame evaluate openspiel-cfr+ --scenario skirmish
small:
  - ssa-wargame baselines --out out --ppo ppo-smoke --cfr-iterations 5
images:
  baselines.png: out/baselines.png
