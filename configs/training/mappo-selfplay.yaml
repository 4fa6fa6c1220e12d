# Both sides of the campaign, on RLlib. Half of the games are self-play, so that neither side learns
# only to beat the script.
version: 1
learner: mappo
scenario: campaign
opponent: {policy: doctrine, share: 0.5}
iterations: 150
entropy: {start: 0.03, end: 0.01}
