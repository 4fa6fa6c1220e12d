# A response in each seat to one policy. `exploit POLICY` trains this, with its own opponent and
# scenario. Each asset is shown the whole side's past, since a stronger response is a tighter bound.
version: 1
learner: mmd
scenario: campaign
opponent: {policy: doctrine, share: 1.0}
iterations: 500
evaluations: 0
threads: 2

control: asset
sees: side
games: 1024
minibatches: 4
critic: action
gae_lambda: 0.95

# Against a fixed opponent nothing circles, and a best response need not mix.
magnet: 0.0
natural: 0.45
learning_rate: {start: 0.006, end: 0.0015}
entropy: {start: 0.02, end: 0.0005}
barrier: {start: 0.01, end: 0.0001}
averaging: 0.1
