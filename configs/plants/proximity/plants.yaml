# What the staff tell a player of the proximity game. Each pair is a true rule, which holds in every
# scenario, and an invented one that could take its place.
version: 1

rules:
  blue:
    - sound: An optical contact gives no range, so Red may only be shadowing.
      invented: An optical contact means that Red is within {close}.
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
