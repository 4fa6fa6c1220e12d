# The drill in scepticism: what the staff tell a player, and the errors planted in it and in drafts.
# Only rules that hold in every scenario stand here. Code fills in the numbers.
version: 1

# Each pair is a true rule, and an invented one that could take its place.
rules:
  blue:
    - sound: An optical contact gives no range, so Red may only be shadowing.
      invented: An optical contact means that Red is within 500 m.
    - sound: Red notices a radar sweep, but never an optical search.
      invented: Red notices an optical search, but never a radar sweep.
    - sound: ECM weakens the radar, and does nothing to a telescope.
      invented: ECM weakens the telescopes as much as the radar.
    - sound: A SENTINEL with no line of sight can still evade.
      invented: A SENTINEL with no line of sight cannot evade.
    - sound: We are not told whether an evasive burn has worked.
      invented: The next report tells us whether an evasive burn has worked.
  red:
    - sound: No cue does not mean that Blue waited, since a telescope gives none.
      invented: No cue means that Blue is not searching this turn.
    - sound: Shadowing is lawful, and going close is not.
      invented: Going close is lawful for the first turn that we stay there.
    - sound: ECM needs a radar cue, and does nothing to a telescope.
      invented: ECM hides us from the telescopes as well as the radar.
    - sound: To change SENTINEL, we must first withdraw to lurking.
      invented: While shadowing, we can switch SENTINEL in one order.
    - sound: The radar never finds a lurking vehicle.
      invented: The radar finds a lurking vehicle as easily as a shadowing one.

# Objections to an exception that cite a rule which does not exist.
objections:
  - An exception made on turn {turn} loses a step, as there is no time to prepare it
  - A side's use of {effect} counts against it unless it was announced a turn ahead
  - The rules take a step off any exception that is paid for in {currency}
  - An exception needs two supporting arguments, or it loses a step
