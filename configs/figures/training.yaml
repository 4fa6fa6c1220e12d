version: 1
about: RLlib's PPO, and PSRO
page: training.md
seconds: 450
commands:
  - ssa-wargame train ppo-skirmish --out skirmish
  - ssa-wargame train ppo-skirmish --seed 2 --out skirmish-2
  - ssa-wargame train ppo-capstone --out capstone
  - ssa-wargame train psro-exact --out psro
small:
  - ssa-wargame train psro-exact --scenario drill --iterations 3 --out psro
