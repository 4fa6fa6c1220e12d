# What is said to the language-model player, after the prefix of questions.yaml. Raise `version`
# with any change.
version: 4

# The situation is the side's status, and this many of its latest events
# for each order that it gives in a turn.
recent_events: 1

context: |
  You command {side}. {facts}

goals: {} # by side. Its briefing follows

# Each ends as a question of the prefix does, so that a small model answers in one word.
questions:
  play_order:
    ask: "Pick the best of {choices}\n{side} order?"
  play_target:
    ask: "Pick the best of {choices} for {kind}\nWhich number is chosen?"
  play_manner:
    ask: "Pick the best of {choices}\nIs it done {kind}?"
  play_way:
    ask: "Pick the best of {choices} for {kind}\nWhich is chosen?"
