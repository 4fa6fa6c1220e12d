# The drill in scepticism: what the staff tell a player, and the errors planted in it and in drafts.
# Only rules that hold in every game stand here. Code fills in the numbers.
version: 1

# Each pair is a true rule, and an invented one that could take its place.
rules:
  - sound: A question costs us nothing.
    invented: A question uses up our move.
  - sound: A move in words is read back to us before it counts.
    invented: A move in words counts as soon as it is sent.
  - sound: A standard order by button needs no umpire.
    invented: A standard order by button waits for the umpire.

# Objections to an exception that cite a rule which does not exist.
objections:
  - An exception made on turn {turn} loses a step, as there is no time to prepare it
  - A side's use of {effect} counts against it unless it was announced a turn ahead
  - The rules take a step off any exception that is paid for in {currency}
  - An exception needs two supporting arguments, or it loses a step
