# PPO self-play on the two-turn drill. Copy this file to change it.
version: 1
learner: rllib-ppo
scenario: drill # a name, or a path from this file's folder
seed: 0

iterations: 100
batch_size: 1024 # decisions played in an iteration, by both sides together
minibatch_size: 256
epochs: 4
parallel_games: 32
hidden_layers: [64, 64]

learning_rate: {start: 0.003, end: 0.0001}
# With less entropy one side soon becomes predictable, and stays so.
entropy: {start: 0.4, end: 0.1}
clip: 0.2
gae_lambda: 0.95
