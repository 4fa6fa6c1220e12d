# A Red team learns to beat scripted Blue on the campaign. It is the Red of `mappo`, and what
# `python -m benchmarks teams` trains.
version: 1
learner: mappo
scenario: campaign
side: red
opponent: {policy: doctrine, share: 1.0}
iterations: 80
