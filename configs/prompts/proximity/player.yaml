# The proximity game's own, laid over ../player.yaml. Raise `version` with any change.
version: 3

goals:
  blue: Find Red, and accuse only if it is close. A false accusation loses.
  red: Score by being close to your target. Get away before Blue accuses.

questions:
  play_target:
    ask: "Pick the best of {choices} for {kind}\nWhich SENTINEL is chosen?"
  play_manner:
    ask: "Pick the best of {choices}\nDoes Red jam the radar?"
