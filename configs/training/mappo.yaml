# Makes `mappo`, the campaign's usual force: regularised self-play by asset, with a central critic.
version: 1
learner: mmd
scenario: campaign
iterations: 1100
evaluations: 0
threads: 2

control: asset
league: {share: 0.6, every: 90, iterations: 140}
games: 1024
minibatches: 4
critic: action
gae_lambda: 0.95

learning_rate: {start: 0.006, end: 0.0015}
entropy: {start: 0.01, end: 0.002}
barrier: {start: 0.003, end: 0.0005}
magnet: 0.15
natural: 0.45
