# Makes `mappo`, the campaign's usual force: regularised self-play by asset, with a central critic.
version: 1
learner: mmd
scenario: campaign
iterations: 2400
evaluations: 0
threads: 2

control: asset
games: 1024
minibatches: 4
critic: action
gae_lambda: 0.95

learning_rate: {start: 0.006, end: 0.0015}
# With less of these three, or a shorter run, a response finds styles that self-play never met.
entropy: {start: 0.02, end: 0.008}
barrier: {start: 0.006, end: 0.002}
magnet: 0.2
natural: 0.45

# Late and seldom, since the script is slow to ask.
opponent: {policy: doctrine, share: 0.05}
opponent_after: 0.8
