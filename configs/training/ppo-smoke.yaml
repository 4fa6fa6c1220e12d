# A few seconds of training, to check an installation. The policy it makes is weak.
version: 1
learner: rllib-ppo
scenario: drill
iterations: 3
batch_size: 512
minibatch_size: 128
parallel_games: 8
