# Both sides of the campaign. Half of the games are self-play, so that neither side learns only to
# beat the script. Its Blue is also that of `mappo`.
version: 1
learner: mappo
scenario: campaign
opponent: {policy: doctrine, share: 0.5}
iterations: 150
entropy: {start: 0.03, end: 0.01}
