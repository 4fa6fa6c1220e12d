# On RLlib, a Red team learns to beat scripted Blue on the campaign.
version: 1
learner: mappo
scenario: campaign
side: red
opponent: {policy: doctrine, share: 1.0}
iterations: 80
