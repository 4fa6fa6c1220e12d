# Blue may make one exception a game, and Red learns to expect it. They are the Blue of
# `mmd-talker` and the Red of `mmd-wary`. The chances are those that `scenario costs` shows.
version: 1
learner: mmd
scenario: capstone
iterations: 2500
evaluations: 0
threads: 2

talk:
  extra_pass: 0.72
  harden_sensors: 0.83
  more_isr: 0.58
  drain_fuel: 0.58
  learn_target: 0.42
  extra_burn: 0.42
  protest: 0.72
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
