# Makes `mappo`, the campaign's usual force: regularised self-play by asset, with a central critic.
version: 1
learner: mmd
scenario: campaign
iterations: 600
evaluations: 0
threads: 2

control: asset
games: 1024
minibatches: 4
critic: action
gae_lambda: 0.95

learning_rate: {start: 0.006, end: 0.0015}
entropy: {start: 0.008, end: 0.0015}
barrier: {start: 0.003, end: 0.0003}
magnet: 0.1
natural: 0.45
