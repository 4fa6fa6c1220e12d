version: 1
about: Exploitability of mmd in training
page: forces.md
seconds: 2000
commands:
  - ssa-wargame bench learning mmd --seeds 2 --out out
  - ssa-wargame train mmd --seed 1 --iterations 1500 --out short
small:
  - ssa-wargame bench learning ppo-smoke --seeds 1 --out out
images:
  forces.png: out/exploitability.png
