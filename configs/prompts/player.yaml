# What is said to the language-model player, after the prefix of questions.yaml. Raise `version`
# with any change.
version: 3

# The situation is the side's status, Blue's contacts so far, and this many of its latest events
# for each order that it gives in a turn.
recent_events: 1

context: |
  You command {side}. {facts}

goals:
  blue: Find Red, and accuse only if it is close. A false accusation loses.
  red: Score by being close to your target. Get away before Blue accuses.

contacts: "Contacts so far: {contacts}."
contact: SENTINEL-{sentinel} on turn {turn}

# Each ends as a question of the prefix does, so that a small model answers in one word.
questions:
  play_order:
    ask: "Pick the best of {choices}\n{side} order?"
  play_sentinel:
    ask: "Pick the best of {choices} for {kind}\nWhich SENTINEL is chosen?"
  play_ecm:
    ask: "Pick the best of {choices}\nDoes Red jam the radar?"
