# Red may make one exception a game, and Blue learns to expect it. They are the Red of
# `mmd-talker` and the Blue of `mmd-wary`. The chances are those that `scenario costs` shows.
version: 1
learner: mmd
scenario: capstone
iterations: 2500
evaluations: 0
threads: 2

talk:
  dash: 0.72
  dazzle: 0.58
  mask: 0.72
  decoy: 0.83
  refuel: 0.42
  drain_isr: 0.42
  learn_isr: 0.58
  cover_story: 0.58
# So that other exceptions, and games with none, are met too.
exceptions: {games: 768, chance: 0.02}

games: 2560
exploration: 0.1
critic: action
gae_lambda: 0.9
visit_power: 0.6

learning_rate: {start: 0.015, end: 0.002}
entropy: {start: 0.02, end: 0.002}
barrier: {start: 0.02, end: 0.002}
rare: 0.003
magnet: 0.3
natural: 0.45
